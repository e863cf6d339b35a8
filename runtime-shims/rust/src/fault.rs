//! What ends a computation early: an error, a wait, or the end of the program.

use howlframe_operations::{ErrorClass, Operation};

use crate::Value;

/// One pointer wide, so that a `Result` of a scalar stays in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<FaultKind>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Error {
        class: ErrorClass,
        message: String,
    },
    Exit(u8),
    /// The task gives way, and repeats the operation at its next turn.
    Wait,
}

impl Fault {
    #[cold]
    #[inline(never)]
    pub fn error(class: ErrorClass, message: impl Into<String>) -> Self {
        Self(Box::new(FaultKind::Error { class, message: message.into() }))
    }

    #[cold]
    pub fn exit(code: u8) -> Self {
        Self(Box::new(FaultKind::Exit(code)))
    }

    pub(crate) fn wait() -> Self {
        Self(Box::new(FaultKind::Wait))
    }

    pub fn is_wait(&self) -> bool {
        matches!(self.kind(), FaultKind::Wait)
    }

    /// The `TYPE_ERROR` "`expectation`, got TYPE", or `expectation` with the type for its `{}`.
    #[cold]
    #[inline(never)]
    pub fn mismatch(expectation: &str, value: &Value) -> Self {
        let message = match expectation.split_once("{}") {
            Some((before, after)) => [before, value.type_name(), after].concat(),
            None => format!("{expectation}, got {}", value.type_name()),
        };
        Self::error(ErrorClass::TypeError, message)
    }

    /// The `TYPE_ERROR` "`expectation`, got TYPE and TYPE".
    #[cold]
    #[inline(never)]
    pub fn mismatched_pair(expectation: &str, left: &Value, right: &Value) -> Self {
        let (left, right) = (left.type_name(), right.type_name());
        Self::error(ErrorClass::TypeError, format!("{expectation}, got {left} and {right}"))
    }

    /// The `TYPE_ERROR` for `value` as the operand of `operation` at `index`.
    #[cold]
    #[inline(never)]
    pub fn operand(operation: Operation, index: usize, value: &Value) -> Self {
        Self::mismatch(&operation.expectation(index), value)
    }

    pub fn kind(&self) -> &FaultKind {
        &self.0
    }

    /// What `try_let` binds, `CLASS: message`, or `None` if the fault passes through it.
    pub fn caught(&self) -> Option<Value> {
        match self.kind() {
            FaultKind::Error { class: ErrorClass::LimitExceeded, .. }
            | FaultKind::Exit(_)
            | FaultKind::Wait => None,
            FaultKind::Error { class, message } => {
                Some(format!("{}: {message}", class.name()).into())
            }
        }
    }
}
