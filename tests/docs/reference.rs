//! Generates `docs/library.md` from `library_outline.md`, in which each line `@ name…` stands for a
//! table of those functions, as the operation table and the Howl library describe them.

use crate::library::{self, Defun};
use howlframe_operations::{Description, Kinds, Operation};
use howlframe_syntax::Node;
use std::collections::BTreeMap;

#[test]
fn the_library_reference_is_current() {
    crate::assert_current("library", &generate());
}

fn generate() -> String {
    let defuns = library::defuns();
    let operations = Operation::ALL.map(Operation::describe);
    let primitives = operations.into_iter().filter(|it| it.public).map(Entry::of_operation);
    let written = defuns.iter().filter(|it| it.exported).map(Entry::of_defun);
    let mut unlisted: BTreeMap<_, _> = primitives.chain(written).map(|it| (it.name, it)).collect();

    let mut page = String::new();
    for line in include_str!("library_outline.md").lines() {
        let Some(names) = line.strip_prefix("@ ") else {
            page.extend([line, "\n"]);
            continue;
        };
        page += "| Call | Takes | Gives | Meaning |\n|---|---|---|---|\n";
        for name in names.split(' ') {
            let entry = unlisted.remove(name);
            page += &entry.unwrap_or_else(|| panic!("{name} is unknown, or listed twice")).row();
        }
    }
    assert!(unlisted.is_empty(), "library_outline.md leaves out {:?}", unlisted.keys());
    page
}

struct Entry<'a> {
    name: &'a str,
    parameters: Vec<Parameter<'a>>,
    result: Kinds,
    /// The meaning, or `CALL | TAKES | MEANING` where the parameters do not tell how it is called.
    doc: &'a str,
}

struct Parameter<'a> {
    name: &'a str,
    kinds: Kinds,
    count: Count,
}

enum Count {
    One,
    Optional,
    Many,
}

impl<'a> Entry<'a> {
    fn of_operation(operation: &'a Description) -> Self {
        let parameters = operation.operands.iter().enumerate().map(|(index, operand)| {
            let count = match operation.variadic && index + 1 == operation.operands.len() {
                true => Count::Many,
                false if operand.optional => Count::Optional,
                false => Count::One,
            };
            Parameter { name: operand.role, kinds: operand.accepted(), count }
        });
        let (name, result, doc) = (operation.name, operation.result, operation.doc);
        Self { name, parameters: parameters.collect(), result, doc }
    }

    fn of_defun(defun: &'a Defun) -> Self {
        Self {
            name: &defun.name,
            parameters: defun.parameters.iter().map(Parameter::of_node).collect(),
            result: kinds_of(&defun.result),
            doc: defun.doc.unwrap_or_else(|| panic!("{} has no `;;` line", defun.name)),
        }
    }

    fn row(&self) -> String {
        let gives = describe(self.result);
        if let Some((usage, meaning)) = self.doc.rsplit_once(" | ") {
            return format!("| {usage} | {gives} | {meaning} |\n");
        }
        let parameters: String = self.parameters.iter().map(Parameter::usage).collect();
        let takes: Vec<_> = self.parameters.iter().map(|it| describe(it.kinds)).collect();
        let (name, takes, meaning) = (self.name, takes.join(", "), self.doc);
        format!("| `({name}{parameters})` | {takes} | {gives} | {meaning} |\n")
    }
}

impl<'a> Parameter<'a> {
    fn of_node(node: &'a Node) -> Self {
        let (name, kinds, count) = match node.form().map(|form| (form.name, form.operands)) {
            None => (&**node.name().unwrap(), Kinds::ANY, Count::One),
            Some((name, [ty])) if ty.is_name("rest") => (name, Kinds::ANY, Count::Many),
            Some((name, [ty])) => (name, kinds_of(ty), Count::One),
            Some((name, typed)) => (name, kinds_of(&typed[0]), Count::Optional),
        };
        Self { name, kinds, count }
    }

    fn usage(&self) -> String {
        match self.count {
            Count::One => format!(" {}", self.name),
            Count::Optional => format!(" [{}]", self.name),
            Count::Many => format!(" {}…", self.name),
        }
    }
}

fn kinds_of(ty: &Node) -> Kinds {
    let kinds = |name| if name == "key" { Kinds::KEY } else { Kinds::from_name(name).unwrap() };
    ty.name().or(ty.string()).unwrap().split(' ').map(kinds).fold(Kinds::NEVER, Kinds::union)
}

fn describe(mut kinds: Kinds) -> String {
    let groups = [
        (Kinds::ANY, "any"),
        (Kinds::KEY, "key"),
        (Kinds::NUMBER, "number"),
        (Kinds::SEQUENCE, "sequence"),
    ];
    let mut names = Vec::new();
    for (group, name) in groups {
        if kinds.contains(group) {
            names.push(name);
            kinds = kinds - group;
        }
    }
    names.extend((kinds - Kinds::NIL).names().chain((kinds & Kinds::NIL).names()));
    names.join(" or ")
}
