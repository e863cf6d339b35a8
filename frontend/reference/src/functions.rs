//! The entries of the functions that the operation table and the Howl library declare.

use crate::Entry;
use howlframe_operations::{Description, Kinds, Operation};
use howlframe_syntax::{Form, Node, SourceMap};

pub fn declared() -> Vec<Entry> {
    let operations = Operation::ALL.map(Operation::describe);
    let mut entries: Vec<_> =
        operations.into_iter().filter(|it| it.public).map(primitive).collect();
    let mut sources = SourceMap::default();
    for &(name, text) in howlframe_library::SOURCES {
        let file = sources.add(name, text.to_owned());
        let module = howlframe_syntax::read(&sources, file, &mut Vec::new());
        let declarations = module.iter().filter_map(Node::form).flat_map(|it| it.operands);
        entries.extend(declarations.filter_map(|declaration| exported(declaration, text)));
    }
    entries
}

fn primitive(operation: &Description) -> Entry {
    let parameters = operation.operands.iter().enumerate().map(|(index, operand)| {
        let count = match operation.variadic && index + 1 == operation.operands.len() {
            true => Count::Many,
            false if operand.optional => Count::Optional,
            false => Count::One,
        };
        Parameter { name: operand.role, kinds: operand.accepted(), count }
    });
    let entry = entry(operation.name, parameters.collect(), operation.result, operation.doc);
    Entry { grant: operation.family, ..entry }
}

/// Nothing for a private `defun`.
fn exported(declaration: &Node, text: &str) -> Option<Entry> {
    let Form { name: "export", operands: [defun], .. } = declaration.form()? else { return None };
    let [name, parameters, result, ..] = defun.form()?.operands else { return None };
    let line_above = text[..declaration.span.start as usize].trim_end().lines().next_back()?;
    let doc = line_above.trim_start().strip_prefix(";; ").unwrap_or_default();
    let parameters = parameters.list()?.iter().map(Parameter::of_node).collect::<Option<_>>()?;
    Some(entry(name.name()?, parameters, kinds_of(result)?, doc))
}

/// `doc` is the meaning, or `CALL | TAKES | MEANING` where the parameters do not tell how the
/// function is called.
fn entry(name: &str, parameters: Vec<Parameter>, result: Kinds, doc: &str) -> Entry {
    let (usage, takes, meaning) = match doc.splitn(3, " | ").collect::<Vec<_>>()[..] {
        [usage, takes, meaning] => (usage.to_owned(), takes.to_owned(), meaning),
        _ => {
            let operands: String = parameters.iter().map(Parameter::usage).collect();
            let takes: Vec<_> = parameters.iter().map(|it| describe(it.kinds)).collect();
            (format!("`({name}{operands})`"), takes.join(", "), doc)
        }
    };
    let (names, gives, meaning) = (vec![name.to_owned()], describe(result), meaning.to_owned());
    Entry { names, usage, takes, gives, meaning, ..Entry::default() }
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

impl<'a> Parameter<'a> {
    fn of_node(node: &'a Node) -> Option<Self> {
        let (name, kinds, count) = match node.form().map(|form| (form.name, form.operands)) {
            None => (&**node.name()?, Kinds::ANY, Count::One),
            Some((name, [ty])) if ty.is_name("rest") => (name, Kinds::ANY, Count::Many),
            Some((name, [ty])) => (name, kinds_of(ty)?, Count::One),
            Some((name, typed)) => (name, kinds_of(typed.first()?)?, Count::Optional),
        };
        Some(Self { name, kinds, count })
    }

    fn usage(&self) -> String {
        match self.count {
            Count::One => format!(" {}", self.name),
            Count::Optional => format!(" [{}]", self.name),
            Count::Many => format!(" {}…", self.name),
        }
    }
}

fn kinds_of(ty: &Node) -> Option<Kinds> {
    let kinds = |name| if name == "key" { Some(Kinds::KEY) } else { Kinds::from_name(name) };
    let mut names = ty.name().or(ty.string())?.split(' ');
    names.try_fold(Kinds::NEVER, |all, name| Some(all | kinds(name)?))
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
