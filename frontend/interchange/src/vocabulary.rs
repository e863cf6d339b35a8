//! The closed vocabulary of version 1: its instructions, terminators and kinds, with their roles.

use crate::document::{CallKind, Ending};
use foldhash::HashMap;
use howlframe_hfir::Type;
use howlframe_operations::{Kinds, Operation};
use std::sync::LazyLock;

/// The primitives that a document may use, one to a line. Its header says how it may change.
const OPERATIONS: &str = include_str!("../operations-v1.txt");

/// `struct` is last, so that the id of a struct can follow it.
const KINDS: [&str; 12] = [
    "nil", "bool", "int", "float", "string", "bytes", "list", "array", "dict", "function",
    "handle", "struct",
];

/// What an instruction does, apart from the things that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Primitive(Operation),
    /// A call of any kind but `extern`, which is a primitive.
    Call(CallKind),
    Cast,
    MakeClosure,
    NewCell,
    ReadCell,
    WriteCell,
    ReadGlobal,
    WriteGlobal,
    IsRecord,
    ReadField,
    WriteField,
    CaughtError,
    Turn,
}

/// How a node is spelt.
#[derive(Debug)]
pub struct Entry {
    pub node: Node,
    pub op: &'static str,
    pub kind: Option<CallKind>,
    /// The `target` of an extern.
    pub external: Option<&'static str>,
    pub roles: Vec<&'static str>,
    /// The last role takes a list.
    pub variadic: bool,
}

/// Written like the lines of [`OPERATIONS`], less the types.
const CONSTRUCTS: [(Node, &str); 17] = [
    (Node::Call(CallKind::Global), "call(arguments..)"),
    (Node::Call(CallKind::Module), "call(arguments..)"),
    (Node::Call(CallKind::Method), "call(receiver, arguments..)"),
    (Node::Call(CallKind::Constructor), "call(fields..)"),
    (Node::Call(CallKind::Closure), "call(callee, arguments..)"),
    (Node::Cast, "cast(value)"),
    (Node::MakeClosure, "make_closure(captures..)"),
    (Node::NewCell, "new_cell(value)"),
    (Node::ReadCell, "read_cell(cell)"),
    (Node::WriteCell, "write_cell(cell, value)"),
    (Node::ReadGlobal, "read_global()"),
    (Node::WriteGlobal, "write_global(value)"),
    (Node::IsRecord, "is_record(value)"),
    (Node::ReadField, "read_field(record)"),
    (Node::WriteField, "write_field(record, value)"),
    (Node::CaughtError, "caught_error()"),
    (Node::Turn, "turn()"),
];

pub static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let constructs = CONSTRUCTS.iter().map(|&(node, line)| Entry::parse(line, |_| node));
    let primitive = |name: &str| {
        Node::Primitive(Operation::from_name(name).expect("a listed operation is in the table"))
    };
    constructs.chain(listed().map(|line| Entry::parse(line, primitive))).collect()
});

fn listed() -> impl Iterator<Item = &'static str> {
    OPERATIONS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

impl Entry {
    fn parse(line: &'static str, node: impl Fn(&str) -> Node) -> Self {
        let signature = line.trim_start_matches("extern ");
        let mut parts = signature.split(['(', ')']);
        let (name, operands) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let roles = operands.split_terminator(", ").flat_map(|each| each.split([':', '.']).next());
        let node = node(name);
        let (op, kind, external) = match node {
            Node::Call(kind) => (name, Some(kind), None),
            _ if signature != line => ("call", Some(CallKind::Extern), Some(name)),
            _ => (name, None, None),
        };
        Self {
            node,
            op,
            kind,
            external,
            roles: roles.collect(),
            variadic: operands.ends_with(".."),
        }
    }

    pub fn of(node: Node) -> Option<&'static Self> {
        static BY_NODE: LazyLock<HashMap<Node, &Entry>> =
            LazyLock::new(|| ENTRIES.iter().map(|entry| (entry.node, entry)).collect());
        BY_NODE.get(&node).copied()
    }

    /// `name` is the `op`, or the `target` of an extern.
    pub fn find(name: &str, kind: Option<CallKind>) -> Option<&'static Self> {
        static BY_NAME: LazyLock<HashMap<&str, Vec<&Entry>>> = LazyLock::new(|| {
            let mut entries = HashMap::<_, Vec<_>>::default();
            for entry in ENTRIES.iter() {
                entries.entry(entry.external.unwrap_or(entry.op)).or_default().push(entry);
            }
            entries
        });
        BY_NAME.get(name)?.iter().copied().find(|entry| entry.kind == kind)
    }

    /// The role of the operand at `index`.
    pub fn role(&self, index: usize) -> &'static str {
        self.roles[index.min(self.roles.len() - 1)]
    }

    /// Which of `target`, `field` and `type` the instruction has.
    pub fn attributes(&self) -> [(&'static str, bool); 3] {
        use Node::*;
        let target = match self.node {
            Primitive(_) => self.external.is_some(),
            Call(kind) => kind != CallKind::Closure,
            Cast | CaughtError | Turn => false,
            MakeClosure | NewCell | ReadCell | WriteCell | ReadGlobal | WriteGlobal | IsRecord
            | ReadField | WriteField => true,
        };
        let field = matches!(self.node, ReadField | WriteField);
        [("target", target), ("field", field), ("type", self.node == Cast)]
    }

    /// Whether the operand at `index` is a set of kinds, which is spelt as one and not as its bits.
    pub fn takes_kinds(&self, index: usize) -> bool {
        let tests =
            matches!(self.node, Node::Primitive(Operation::HasKind | Operation::ExpectKinds));
        tests && index == 1
    }

    /// Whether no value of the type can be right as the operand at `index`, although the primitive
    /// would find that out for itself.
    pub fn rules_out(&self, index: usize, ty: Type) -> bool {
        let Node::Primitive(operation) = self.node else { return false };
        !operation.operand(index).kinds.intersects(ty.kinds())
    }
}

impl Ending {
    /// The roles of its operands, and of its edges.
    pub fn roles(self) -> [&'static [&'static str]; 2] {
        match self {
            Self::Jump | Self::Leave => [&[], &["next"]],
            Self::Branch => [&["condition"], &["then", "else"]],
            Self::Guard => [&[], &["body", "handler"]],
            Self::Return => [&["value"], &[]],
            Self::Unreachable => [&[], &[]],
        }
    }
}

pub fn spell_kinds(kinds: Kinds) -> String {
    let has = |name: &&str| Kinds::from_name(name).is_some_and(|kind| kinds.contains(kind));
    match kinds {
        Kinds::ANY | Kinds::NEVER => kinds.to_string(),
        _ => KINDS.into_iter().filter(has).collect::<Vec<_>>().join("|"),
    }
}

pub fn parse_kinds(text: &str) -> Option<Kinds> {
    let kind = |name| Kinds::from_name(name).filter(|_| KINDS.contains(&name));
    match text {
        "any" | "never" => Kinds::from_name(text),
        _ => text.split('|').try_fold(Kinds::NEVER, |kinds, name| Some(kinds | kind(name)?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use howlframe_operations::Access;

    /// The line that lists an operation, as the table now has it.
    fn line(operation: Operation) -> String {
        let description = operation.describe();
        let operands = description.operands.iter();
        let operands = operands.map(|each| format!("{}: {}", each.role, spell_kinds(each.kinds)));
        format!(
            "{}{}({}{}) -> {}",
            if description.access == Access::Host { "extern " } else { "" },
            description.name,
            operands.collect::<Vec<_>>().join(", "),
            if description.variadic { ".." } else { "" },
            spell_kinds(description.result)
        )
    }

    #[test]
    fn the_table_still_agrees_with_every_listed_operation() {
        for (listed, entry) in listed().zip(&ENTRIES[CONSTRUCTS.len()..]) {
            let Node::Primitive(operation) = entry.node else { panic!("{listed}") };
            assert_eq!(line(operation), listed, "stored files need the listed signature");
        }
    }

    #[test]
    fn what_programs_and_the_library_can_name_is_listed() {
        let in_library = |name: &str| {
            let mut forms =
                howlframe_library::SOURCES.iter().flat_map(|(_, text)| text.split("(%"));
            forms.any(|form| form.split([' ', ')', '\n']).next() == Some(name))
        };
        let missing = Operation::ALL.into_iter().filter(|&operation| {
            (operation.describe().public || in_library(operation.name()))
                && Entry::of(Node::Primitive(operation)).is_none()
        });
        let lines: Vec<_> = missing.map(line).collect();
        assert!(lines.is_empty(), "add to operations-v1.txt:\n{}", lines.join("\n"));
    }

    #[test]
    fn every_kind_has_a_spelling() {
        assert_eq!(parse_kinds(&KINDS.join("|")), Some(Kinds::ANY));
    }
}
