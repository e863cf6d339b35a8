//! Writes a tree: each list on one line if it fits there, and else in the layout of its form.

use super::gap::Gap;
use super::page::Page;
use super::shape::{Layout, Role, may_hug, role_of, shape};
use crate::Node;
use crate::lexer::shebang;

const INDENT: usize = 2;

/// The room that the start of a hugged operand needs, as in `(lambda (request)`.
const HUG_ROOM: usize = 20;

pub fn print(source: &str, root: &Node) -> String {
    let mut printer = Printer { source, page: Page::default() };
    let shebang = shebang(source);
    printer.page.write(shebang.trim_end());
    printer.page.cross(Gap(&source[shebang.len()..root.span.start as usize]), 0, true);
    printer.node(root, Role::Root, 0, 0);
    printer.page.write_comments(Gap(&source[root.span.end as usize..]), 0, true);
    printer.page.write("\n");
    printer.page.text
}

struct Printer<'a> {
    source: &'a str,
    page: Page,
}

#[derive(Clone, Copy)]
struct List<'a> {
    node: &'a Node,
    items: &'a [Node],
    role: Role,
}

impl List<'_> {
    fn role_of(self, index: usize) -> Role {
        role_of(self.items, self.role, index)
    }
}

impl<'a> Printer<'a> {
    /// `margin` is the column that a body is indented from, and `closers` the number of
    /// parentheses that will follow on the node's last line.
    fn node(&mut self, node: &Node, role: Role, margin: usize, closers: usize) {
        match node.list() {
            Some(items) if self.room_after(node, role, self.page.room(closers)).is_none() => {
                self.tall(List { node, items, role }, margin, closers);
            }
            _ => self.flat(node),
        }
    }

    fn flat(&mut self, node: &Node) {
        let Some(items) = node.list() else { return self.page.write(self.spelling(node)) };
        self.page.write("(");
        for (index, item) in items.iter().enumerate() {
            self.page.write(if index == 0 { "" } else { " " });
            self.flat(item);
        }
        self.page.write(")");
    }

    fn tall(&mut self, list: List, margin: usize, closers: usize) {
        let (layout, count) = (shape(list.items, list.role).layout, list.items.len());
        let hugs = matches!(layout, Layout::Aligned | Layout::Hanging) && self.can_hug(list);
        let opening = self.page.column;
        let indentation = match layout {
            Layout::Block { .. } | Layout::Hanging => margin + INDENT,
            Layout::Pairs | Layout::Filled => opening + 1,
            Layout::Aligned | Layout::Branches { .. } => {
                opening + self.spelling(&list.items[0]).chars().count() + 2
            }
        };
        let closing = self.gap(list, count);
        let mut has_second_line = false;
        self.page.write("(");
        for (index, item) in list.items.iter().enumerate() {
            if self.page.is_full() {
                return;
            }
            let is_last = index + 1 == count;
            let closers = if is_last && !closing.has_comment() { closers + 1 } else { 0 };
            let gap = self.gap(list, index);
            let stays = index == 0 || hugs || self.shares_line(list, layout, index, closers);
            if gap.has_comment() || !stays {
                let inset = if is_value_of_pair(layout, index) { INDENT } else { 0 };
                let follows_header = matches!(layout, Layout::Block { .. }) && !has_second_line;
                self.page.cross(gap, indentation + inset, index > 0 && !follows_header);
                has_second_line = true;
            } else if index > 0 {
                self.page.write(" ");
            }
            let margin = if hugs && is_last { margin } else { self.page.column };
            self.node(item, list.role_of(index), margin, closers);
        }
        if closing.has_comment() {
            self.page.write_comments(closing, indentation, has_second_line);
            self.page.start_line(margin, false);
        }
        self.page.write(")");
    }

    /// Whether the item at `index`, which is not the first, goes on the line of the one before.
    fn shares_line(&self, list: List, layout: Layout, index: usize, closers: usize) -> bool {
        let (before, item) = (&list.items[index - 1], &list.items[index]);
        let room = self.page.room(closers + 1);
        let fits = || self.room_after(item, list.role_of(index), room).is_some();
        match layout {
            Layout::Block { header } => index < header,
            Layout::Aligned | Layout::Branches { .. } if index == 1 => true,
            Layout::Aligned | Layout::Hanging => {
                before.list().is_none() && item.list().is_none() && fits()
            }
            Layout::Branches { .. } => is_value_of_pair(layout, index) && fits(),
            Layout::Pairs => is_value_of_pair(layout, index),
            Layout::Filled => fits(),
        }
    }

    /// Whether all that comes before the last operand fits on this line, with room to start it.
    fn can_hug(&self, list: List) -> bool {
        let leading = list.items.len().saturating_sub(1);
        may_hug(list.items)
            && !self.gap(list, leading).has_comment()
            && self.room_after_items(list, leading, self.page.room(HUG_ROOM)).is_some()
    }

    /// What is left of `room` after the node on one line, if it can stand so. It stops when the
    /// room is used up, so measuring takes no longer for a larger node.
    fn room_after(&self, node: &Node, role: Role, room: usize) -> Option<usize> {
        let Some(items) = node.list() else {
            let mut characters = self.spelling(node).chars();
            return characters
                .try_fold(room, |room, it| room.checked_sub(1).filter(|_| it != '\n'));
        };
        let list = List { node, items, role };
        if shape(items, role).is_tall {
            return None;
        }
        let room = self.room_after_items(list, items.len(), room.checked_sub(1)?)?;
        let room = room.checked_sub(usize::from(items.is_empty()))?;
        (!self.gap(list, items.len()).has_comment()).then_some(room)
    }

    /// The same for the first `count` items of a list, each with the `(` or space before it.
    fn room_after_items(&self, list: List, count: usize, room: usize) -> Option<usize> {
        (0..count).try_fold(room, |room, index| {
            self.room_after(&list.items[index], list.role_of(index), room.checked_sub(1)?)
                .filter(|_| !self.gap(list, index).has_comment())
        })
    }

    /// The gap before the item at `index`, or after the last one before the `)`.
    fn gap(&self, List { node, items, .. }: List, index: usize) -> Gap<'a> {
        let start = items[..index].last().map_or(node.span.start + 1, |before| before.span.end);
        let end = items.get(index).map_or(node.span.end - 1, |item| item.span.start);
        Gap(&self.source[start as usize..end as usize])
    }

    fn spelling(&self, node: &Node) -> &'a str {
        &self.source[node.span.start as usize..node.span.end as usize]
    }
}

/// Whether the item is the value of a binding, or of a test in a chain.
fn is_value_of_pair(layout: Layout, index: usize) -> bool {
    match layout {
        Layout::Pairs => !index.is_multiple_of(2),
        Layout::Branches { chain } => chain && index > 0 && index.is_multiple_of(2),
        _ => false,
    }
}
