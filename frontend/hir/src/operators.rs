//! The operators, and the operations that they stand for.

use crate::report::MANY;
use howlframe_operations::Operation;
use std::ops::RangeInclusive;

pub struct Operator {
    pub symbol: &'static str,
    pub operation: Operation,
    /// It takes one operand or more, where the others take two.
    pub folds: bool,
}

/// `!=` is the negation of its operation, and `-` with one operand is [`Operation::Negate`].
pub const OPERATORS: [Operator; 13] = [
    Operator { symbol: "+", operation: Operation::Add, folds: true },
    Operator { symbol: "-", operation: Operation::Subtract, folds: true },
    Operator { symbol: "*", operation: Operation::Multiply, folds: true },
    Operator { symbol: "/", operation: Operation::Divide, folds: false },
    Operator { symbol: "//", operation: Operation::FloorDivide, folds: false },
    Operator { symbol: "%", operation: Operation::Remainder, folds: false },
    Operator { symbol: "=", operation: Operation::Equal, folds: false },
    Operator { symbol: "==", operation: Operation::Equal, folds: false },
    Operator { symbol: "!=", operation: Operation::Equal, folds: false },
    Operator { symbol: "<", operation: Operation::Less, folds: false },
    Operator { symbol: "<=", operation: Operation::LessEqual, folds: false },
    Operator { symbol: ">", operation: Operation::Greater, folds: false },
    Operator { symbol: ">=", operation: Operation::GreaterEqual, folds: false },
];

impl Operator {
    pub fn named(symbol: &str) -> Option<&'static Self> {
        OPERATORS.iter().find(|operator| operator.symbol == symbol)
    }

    pub fn of_operation(operation: Operation) -> Option<&'static Self> {
        let operation =
            if operation == Operation::Negate { Operation::Subtract } else { operation };
        OPERATORS.iter().find(|operator| operator.operation == operation)
    }

    pub fn arity(&self) -> RangeInclusive<usize> {
        if self.folds { 1..=MANY } else { 2..=2 }
    }
}
