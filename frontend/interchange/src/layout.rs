//! Lays a document out with one instruction to a line, which suits people and `diff`.

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{Result, Write};

/// The depth of a block's own object, and of its list of instructions.
const BLOCK: usize = 5;
const INSTRUCTIONS: usize = 6;

pub fn to_bytes(document: &impl Serialize) -> Vec<u8> {
    let mut out = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut out, Layout::default());
    document.serialize(&mut serializer).expect("a document is plain data");
    out.push(b'\n');
    out
}

#[derive(Default)]
struct Layout {
    open: Vec<Container>,
}

#[derive(Clone, Copy)]
struct Container {
    /// Whether its items have lines of their own. Unknown for a list until its first item.
    is_tall: bool,
    is_list: bool,
}

impl Layout {
    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> Result<()> {
        write!(out, "\n{:1$}", "", 2 * self.open.len())
    }

    fn open<W: ?Sized + Write>(&mut self, out: &mut W, is_list: bool) -> Result<()> {
        // A list turns tall once it proves to hold objects, so that places stay on one line.
        let depth = self.open.len() + 1;
        let holder = self.open.last_mut().filter(|holder| holder.is_list && !is_list);
        if let Some(holder) = holder.filter(|holder| !holder.is_tall && depth <= INSTRUCTIONS + 1) {
            holder.is_tall = true;
            self.new_line(out)?;
        }
        self.open.push(Container { is_tall: !is_list && depth <= BLOCK, is_list });
        out.write_all(if is_list { b"[" } else { b"{" })
    }

    fn item<W: ?Sized + Write>(&self, out: &mut W, is_first: bool) -> Result<()> {
        let is_tall = self.open.last().is_some_and(|container| container.is_tall);
        match (is_tall, is_first) {
            (true, true) => self.new_line(out),
            (true, false) => out.write_all(b",").and_then(|()| self.new_line(out)),
            (false, true) => Ok(()),
            (false, false) => out.write_all(b", "),
        }
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        if self.open.pop().is_some_and(|container| container.is_tall) {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, true)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.item(out, first)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, false)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"}")
    }
}
