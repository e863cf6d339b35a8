//! The tree that the reader gives. Cloning a node shares what is below it.

use crate::Span;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    Literal(Literal),
    /// A name with no dot in it.
    Name(Arc<str>),
    /// `a.b.c`, as written. No part is empty.
    Path(Arc<str>),
    /// `.name`, without the dot.
    Method(Arc<str>),
    List(Arc<[Node]>),
    /// A token that has been reported as malformed.
    Invalid,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Arc<str>),
}

impl Node {
    pub fn name(&self) -> Option<&Arc<str>> {
        match &self.kind {
            NodeKind::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_name(&self, expected: &str) -> bool {
        self.name().is_some_and(|name| **name == *expected)
    }

    pub fn string(&self) -> Option<&Arc<str>> {
        match &self.kind {
            NodeKind::Literal(Literal::String(text)) => Some(text),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.kind {
            NodeKind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn form(&self) -> Option<Form<'_>> {
        let (head, operands) = self.list()?.split_first()?;
        Some(Form { name: head.name()?, operands, span: self.span })
    }
}

/// A list that starts with a name.
#[derive(Clone, Copy, Debug)]
pub struct Form<'a> {
    pub name: &'a str,
    pub operands: &'a [Node],
    pub span: Span,
}
