//! What library functions require beyond the types that their parameters declare.

use super::Checker;
use crate::{Expression, ExpressionKind};
use howlframe_operations::Kinds;
use howlframe_syntax::Span;

const RECORD: Kinds = Kinds::DICT.union(Kinds::STRUCT);

impl Checker<'_> {
    /// Each message is the one that the function raises for a value that facts do not show.
    pub(super) fn undeclared_types(&mut self, name: &str, arguments: &[Expression], span: Span) {
        let mut require = |operand: &Expression, wanted: Kinds, what: &str| {
            self.require(operand, wanted, span, || what.to_owned());
        };
        match (name, arguments) {
            ("min_of_two", _) => self.require_alike("min", arguments, span),
            ("max_of_two", _) => self.require_alike("max", arguments, span),
            ("cli_argument", [index]) => require(index, Kinds::INT, "cli_args expected int"),
            ("merge", [sources]) => {
                gathered(sources)
                    .iter()
                    .for_each(|each| require(each, RECORD, "merge expected dict"));
            }
            ("list_concat", [sequences]) => {
                for each in gathered(sequences) {
                    require(each, Kinds::SEQUENCE, "list_concat expected list or array");
                }
            }
            ("select", [_, keys]) => {
                for key in gathered(keys) {
                    require(key, Kinds::KEY, "select expected string key");
                }
            }
            ("put", [_, _, second, others]) => {
                // All but the last, which is the value.
                let others = gathered(others);
                for key in [second].into_iter().chain(others).take(others.len()) {
                    require(key, Kinds::KEY, "put expected string key");
                }
            }
            ("get", [value, steps]) if let [first, later @ ..] = gathered(steps) => {
                let followed = RECORD | Kinds::SEQUENCE | Kinds::NIL;
                require(value, followed, "get expected list, array or dict");
                match value.hinted.kinds {
                    Kinds::LIST | Kinds::ARRAY => {
                        require(first, Kinds::INT, "get expected int index")
                    }
                    _ => require(first, Kinds::KEY, "get expected string key"),
                }
                later.iter().for_each(|step| require(step, Kinds::KEY, "get expected string key"));
            }
            _ => {}
        }
    }
}

/// The arguments that a `rest` parameter gathered.
fn gathered(rest: &Expression) -> &[Expression] {
    match &rest.kind {
        ExpressionKind::Primitive { arguments, .. } => arguments,
        _ => &[],
    }
}
