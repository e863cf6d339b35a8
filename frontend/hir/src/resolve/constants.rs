//! Constants, and what their values may be built from.

use super::Resolver;
use super::scope::Frame;
use crate::operators::Operator;
use crate::{ConstantId, Expression, ExpressionKind};
use howlframe_operations::{ErrorClass, Operation};
use howlframe_syntax::Node;

impl Resolver<'_> {
    pub(super) fn constant(&mut self, constant: ConstantId, node: &Node) {
        let errors = self.report.errors();
        self.scope.frames.push(Frame::new(self.program.main));
        let value = self.scoped(|this| this.expression(node));
        self.scope.frames.pop();
        if self.report.errors() == errors {
            self.check_constant(constant, &value);
        }
        self.program.constants[constant].value = value;
    }

    fn check_constant(&mut self, constant: ConstantId, value: &Expression) {
        let allowed = match value.kind {
            ExpressionKind::Constant(other) if other >= constant => {
                let name = &self.program.constants[other].name;
                let message = format!("the constant `{name}` has no value yet");
                let hint = "a constant can use only those that are declared before it";
                return self.report.error(ErrorClass::NameError, value.span, message, hint);
            }
            ExpressionKind::Primitive { operation, .. }
            | ExpressionKind::Fold { operation, .. } => {
                matches!(operation, Operation::List | Operation::Not)
                    || Operator::of_operation(operation).is_some()
            }
            ExpressionKind::Literal(_)
            | ExpressionKind::Constant(_)
            | ExpressionKind::Logical { .. }
            | ExpressionKind::Cast(..) => true,
            _ => false,
        };
        if allowed {
            value.for_each_child(|child| self.check_constant(constant, child));
        } else {
            self.report.error(
                ErrorClass::ParseError,
                value.span,
                "a constant is built from literals, operators, `list` and earlier constants",
                "compute this value in a `defun`, or bind it with `let`",
            );
        }
    }
}
