//! The built-in methods.

use howlframe_operations::{Kinds, Operation};

/// The start of the message for a method that a receiver lacks.
pub const UNSUPPORTED_TAG: &str = "[core/mir_call/method_unsupported]";

pub struct Method {
    /// Its name, then its other names.
    pub names: &'static [&'static str],
    pub receivers: Kinds,
    /// What follows the receiver.
    pub operands: &'static [Role],
    /// Without one, it is the library's `method_NAME`.
    pub operation: Option<Operation>,
}

#[derive(Clone, Copy)]
pub enum Role {
    /// A string for a dict, and an int for any other receiver.
    Key,
    Position,
    Text,
    Value,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Position => "position",
            Self::Text => "text",
            Self::Value => "value",
        }
    }
}

const READABLE: Kinds = Kinds::SEQUENCE.union(Kinds::BYTES).union(Kinds::DICT);
const WRITABLE: Kinds = Kinds::ARRAY.union(Kinds::DICT);

pub const METHODS: [Method; 15] = [
    method(&["size", "length", "len"], READABLE.union(Kinds::STRING), &[])
        .is(Operation::MethodSize),
    method(&["get"], READABLE, &[Role::Key]).is(Operation::MethodGet),
    method(&["set"], WRITABLE, &[Role::Key, Role::Value]).is(Operation::MethodSet),
    method(&["push"], Kinds::ARRAY, &[Role::Value]),
    method(&["pop"], Kinds::ARRAY, &[]),
    method(&["clear"], Kinds::ARRAY, &[]),
    method(&["has"], Kinds::DICT, &[Role::Key]),
    method(&["delete"], Kinds::DICT, &[Role::Key]),
    method(&["keys"], Kinds::DICT, &[]),
    method(&["values"], Kinds::DICT, &[]),
    method(&["indexOf"], Kinds::STRING, &[Role::Text]),
    method(&["lastIndexOf"], Kinds::STRING, &[Role::Text]),
    method(&["substring", "substr"], Kinds::STRING, &[Role::Position, Role::Position]),
    method(&["charAt", "at"], Kinds::STRING, &[Role::Position]),
    method(&["replace"], Kinds::STRING, &[Role::Text, Role::Text]),
];

const fn method(
    names: &'static [&'static str],
    receivers: Kinds,
    operands: &'static [Role],
) -> Method {
    Method { names, receivers, operands, operation: None }
}

impl Method {
    const fn is(self, operation: Operation) -> Self {
        Self { operation: Some(operation), ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.names.contains(&name))
    }

    pub fn of_operation(operation: Operation) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.operation == Some(operation))
    }

    pub fn of_library_defun(name: &str) -> Option<&'static Self> {
        Self::named(name.strip_prefix("method_")?)
    }

    pub fn library_defun(&self) -> String {
        format!("method_{}", self.names[0])
    }
}
