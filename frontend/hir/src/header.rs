//! What a `defun` or a `lambda` says before its body.

use crate::Literal;
use crate::report::{MANY, usage};
use howlframe_syntax::{Node, NodeKind, Span};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A name where it is declared.
#[derive(Clone)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

impl Name {
    pub fn of(node: &Node) -> Option<Self> {
        Some(Self { text: node.name()?.clone(), span: node.span })
    }
}

pub struct Header {
    pub name: Name,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    pub result: Option<Node>,
    pub body: Vec<Node>,
}

pub struct Parameter {
    pub name: Name,
    pub ty: Option<Node>,
    pub presence: Presence,
}

/// Only the library has parameters that are not required.
pub enum Presence {
    Required,
    Optional(Literal),
    /// A list of the remaining arguments.
    Rest,
}

impl Header {
    /// Reads `(defun name (param…) [type] body…)`.
    pub fn of_defun(form: &Node, library: bool) -> Option<Self> {
        let [_, name, parameters, rest @ ..] = form.list()? else { return None };
        let (result, body) = match rest {
            [ty, body @ ..]
                if !body.is_empty()
                    && (ty.name().is_some() || library && ty.string().is_some()) =>
            {
                (Some(ty.clone()), body)
            }
            _ => (None, rest),
        };
        let parameters = Parameter::list(parameters, library)?;
        Some(Self { parameters, result, span: form.span, ..Self::plain(Name::of(name)?, body) })
    }

    /// A function without parameters or hints, whose form is where its name is.
    pub fn plain(name: Name, body: &[Node]) -> Self {
        Self { span: name.span, name, parameters: Vec::new(), result: None, body: body.to_vec() }
    }

    pub fn arity(&self) -> RangeInclusive<usize> {
        let required = |parameter: &Parameter| matches!(parameter.presence, Presence::Required);
        let least = self.parameters.partition_point(required);
        match self.parameters.last() {
            Some(Parameter { presence: Presence::Rest, .. }) => least..=MANY,
            _ => least..=self.parameters.len(),
        }
    }

    pub fn usage(&self, name: &str) -> String {
        usage(name, self.parameters.iter().map(Parameter::spelling))
    }
}

impl Parameter {
    pub fn list(node: &Node, library: bool) -> Option<Vec<Self>> {
        node.list()?.iter().map(|parameter| Self::of(parameter, library)).collect()
    }

    fn of(node: &Node, library: bool) -> Option<Self> {
        let (name, ty, presence) = match node.list() {
            None => (node, None, Presence::Required),
            Some([name, ty]) if library && ty.is_name("rest") => (name, None, Presence::Rest),
            Some([name, ty]) => (name, Some(ty), Presence::Required),
            Some([name, ty, Node { kind: NodeKind::Literal(default), .. }]) if library => {
                (name, Some(ty), Presence::Optional(default.clone()))
            }
            Some(_) => return None,
        };
        Some(Self { name: Name::of(name)?, ty: ty.cloned(), presence })
    }

    pub fn spelling(&self) -> String {
        let name = &self.name.text;
        match self.presence {
            Presence::Required => name.to_string(),
            Presence::Optional(_) => format!("[{name}]"),
            Presence::Rest => format!("{name}…"),
        }
    }
}

/// The text of a type, bare or quoted.
pub fn type_spelling(node: &Node) -> Option<&str> {
    node.name().or(node.string()).map(|text| &**text)
}
