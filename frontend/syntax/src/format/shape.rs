//! Which layout each form takes when it has more than one line.

use crate::Node;

/// What a list is to the form that holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Root,
    Expression,
    /// An arm of `cond` or `match`, or an entry of `dict`.
    Clause,
    Bindings,
    Parameters,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// The first `header` items share a line. Each of the others has its own, two columns in.
    Block { header: usize },
    /// Operands stand under the first one. Atoms in a row share a line.
    Aligned,
    /// Operands stand two columns in. Atoms in a row share a line, with the head too.
    Hanging,
    /// The operands of `if`, under the first one. In a chain, a test shares a line with its value.
    Branches { chain: bool },
    /// A name and its value on each line.
    Pairs,
    /// As many items on each line as fit.
    Filled,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub layout: Layout,
    /// It takes several lines even where one would hold it.
    pub is_tall: bool,
}

/// After a longer head, aligned operands would be pushed too far to the right.
const LONGEST_ALIGNING_HEAD: usize = "print".len();

pub fn shape(items: &[Node], role: Role) -> Shape {
    let block = |header, most_on_one_line| Shape {
        layout: Layout::Block { header },
        is_tall: items.len().saturating_sub(header) > most_on_one_line,
    };
    let plain = |layout| Shape { layout, is_tall: false };
    match (role, head(items)) {
        (Role::Clause, _) => block(1, 1),
        (Role::Bindings, _) => Shape { layout: Layout::Pairs, is_tall: items.len() > 2 },
        (Role::Parameters, _) => plain(Layout::Filled),
        (_, "http_server" | "test" | "while") => block(2, 0),
        (Role::Root, _) | (_, "middleware") => block(1, 0),
        (_, "defun") => {
            let has_result_type = items.len() > 4 && items[3].name().is_some();
            block(3 + usize::from(has_result_type), 0)
        }
        (_, "for") => block(3, 0),
        (_, "do" | "cond") => block(1, 1),
        (_, "let" | "try_let" | "catch" | "lambda" | "task") => block(2, 1),
        (_, "when" | "unless" | "match" | "switch") => block(2, 1),
        (_, "struct") => block(2, usize::MAX),
        (_, "map_list" | "filter" | "all" | "any") => block(3, usize::MAX),
        (_, "sort_by" | "min_by" | "max_by" | "count_by" | "group_by") => block(3, usize::MAX),
        (_, "reduce") => block(5, usize::MAX),
        (_, "if") => {
            let chain = items.len() > 4;
            Shape { layout: Layout::Branches { chain }, is_tall: chain }
        }
        (_, "" | "set" | "new" | "const" | "call" | "route") => plain(Layout::Hanging),
        (_, name) if name.len() <= LONGEST_ALIGNING_HEAD => plain(Layout::Aligned),
        _ => plain(Layout::Hanging),
    }
}

/// The role of the item at `index` in a list that has `role` itself.
pub fn role_of(items: &[Node], role: Role, index: usize) -> Role {
    match (role, head(items), index) {
        (Role::Parameters, ..) => Role::Parameters,
        (Role::Bindings, ..) if index.is_multiple_of(2) => Role::Parameters,
        (Role::Bindings | Role::Clause, ..) => Role::Expression,
        (_, "let" | "try_let", 1) => Role::Bindings,
        (_, "lambda", 1) | (_, "defun", 2) | (_, "struct", 2..) => Role::Parameters,
        (_, "cond" | "dict", 1..) | (_, "match" | "switch", 2..) => Role::Clause,
        _ => Role::Expression,
    }
}

/// Whether the last operand may start on the list's first line and be indented as the list would
/// be, as the `lambda` of a `route` is.
pub fn may_hug(items: &[Node]) -> bool {
    let last = items.last().and_then(Node::list).map(head);
    items.len() > 1 && (head(items) == "export" || matches!(last, Some("lambda" | "task")))
}

fn head(items: &[Node]) -> &str {
    items.first().and_then(Node::name).map_or("", |name| name)
}
