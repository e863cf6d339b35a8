//! The operands and results of operators and primitives.

use super::{Checker, Facts};
use crate::methods::Method;
use crate::operators::Operator;
use crate::{Expression, Type};
use howlframe_operations::{ErrorClass, Kinds, Operation};
use howlframe_syntax::Span;

impl Checker<'_> {
    pub(super) fn primitive(
        &mut self,
        operation: Operation,
        operands: &[Expression],
        span: Span,
    ) -> Facts {
        let result = operation.describe().result;
        if let Some(method) = Method::of_operation(operation) {
            self.method(method, operands, span);
            return Facts::of(result);
        }
        let mut fits = true;
        for (index, operand) in operands.iter().enumerate() {
            let wanted = match operation {
                Operation::Dict if index % 2 == 0 => Kinds::KEY,
                _ => operation.operand(index).accepted(),
            };
            fits &= self.require(operand, wanted, span, || expectation(operation, index));
        }
        match operation {
            _ if !fits => Facts::of(result),
            Operation::Negate => Facts::derive(|ty| narrowed(ty(&operands[0]).kinds, result)),
            Operation::Add | Operation::Subtract | Operation::Multiply | Operation::Remainder => {
                self.require_alike(display_name(operation), operands, span);
                Facts::derive(|ty| {
                    let kinds = operands.iter().map(|operand| ty(operand).kinds);
                    narrowed(kinds.reduce(arithmetic).unwrap_or(result), result)
                })
            }
            Operation::Less
            | Operation::LessEqual
            | Operation::Greater
            | Operation::GreaterEqual => {
                self.require_alike(display_name(operation), operands, span);
                Facts::of(result)
            }
            _ => Facts::of(result),
        }
    }

    /// Reports operands that are neither all numbers nor all strings.
    pub(super) fn require_alike(&mut self, name: &str, operands: &[Expression], span: Span) {
        let mut kinds = operands.iter().map(|operand| operand.hinted.kinds);
        let Some(mut left) = kinds.next() else { return };
        for right in kinds {
            if left == Kinds::NEVER || right == Kinds::NEVER {
                return;
            }
            if arithmetic(left, right) == Kinds::NEVER {
                let message =
                    format!("{name} expected two numbers or two strings, got {left} and {right}");
                let hint =
                    "`(str a b)` joins any values as text; `to_int` and `to_float` read numbers";
                return self.report.error(ErrorClass::TypeError, span, message, hint);
            }
            left = arithmetic(left, right);
        }
    }
}

/// The kinds that `+` can give for such operands: none if it has to fail.
pub fn arithmetic(left: Kinds, right: Kinds) -> Kinds {
    let alike = left & right & (Kinds::INT | Kinds::STRING);
    let numbers = left.intersects(Kinds::NUMBER) && right.intersects(Kinds::NUMBER);
    if numbers && (left | right).contains(Kinds::FLOAT) { alike | Kinds::FLOAT } else { alike }
}

fn narrowed(kinds: Kinds, result: Kinds) -> Type {
    Type::from(if kinds.intersects(result) { kinds & result } else { result })
}

fn display_name(operation: Operation) -> &'static str {
    Operator::of_operation(operation).map_or(operation.name(), |operator| operator.symbol)
}

fn expectation(operation: Operation, index: usize) -> String {
    match (operation, Operator::of_operation(operation)) {
        (Operation::MapKeys, _) => "map_keys target must be dict".to_owned(),
        (Operation::Dict, _) => "dict expected string key".to_owned(),
        (_, Some(operator)) => {
            format!("{} expected {}", operator.symbol, operation.operand(index).accepted())
        }
        (_, None) => operation.expectation(index),
    }
}
