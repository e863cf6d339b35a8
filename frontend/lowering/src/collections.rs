//! The forms `list`, `array` and `dict`, at any size.
//!
//! A host's compiler takes minutes over a hundred thousand items in one function. So a long table of
//! constants travels as JSON text, and a long form of computed items is built by many small functions.

use crate::builder::Builder;
use howlframe_hfir::{Operands, Type, ValueId};
use howlframe_hir::{Expression, ExpressionKind, Literal, VariableId};
use howlframe_operations::Operation;
use serde_json::Value as Json;
use std::collections::BTreeSet;

/// Computed items come in pieces of this many, which bounds how many values are live at once.
const PIECE: usize = 64;
/// A form with more operands than this is long.
const LONG: usize = 2048;
/// Far less than `json_parse` takes.
const MAX_NESTING: u32 = 100;

impl Builder<'_, '_> {
    pub fn collection(&mut self, operation: Operation, items: &[Expression]) -> ValueId {
        let is_long = items.len() > LONG;
        let general = if operation == Operation::Array { Operation::List } else { operation };
        let whole = match is_long.then(|| json(general, items, 0)).flatten() {
            Some(json) => {
                let text = self.text(&json.to_string());
                let parsed = self.operation(Operation::JsonParse, &[text]);
                self.check(parsed, general.describe().result, String::new)
            }
            None if items.len() <= PIECE => return self.piece(operation, None, items),
            None => {
                let group = if operation == Operation::Dict { 2 } else { 1 };
                let pieces = pieces(items, group);
                let built = pieces.fold(None, |so_far, piece| {
                    match so_far.zip(self.inputs(piece).filter(|_| is_long)) {
                        Some((so_far, inputs)) => {
                            Some(self.piece_apart(general, so_far, piece, &inputs))
                        }
                        None => Some(self.piece(general, so_far, piece)),
                    }
                });
                built.expect("a form with items has a piece")
            }
        };
        if operation == general { whole } else { self.operation(Operation::ToArray, &[whole]) }
    }

    /// The collection so far, if there is one, with these items added.
    fn piece(
        &mut self,
        operation: Operation,
        so_far: Option<ValueId>,
        items: &[Expression],
    ) -> ValueId {
        let mut items = self.expressions(items);
        for key in items.iter_mut().step_by(2).filter(|_| operation == Operation::Dict) {
            *key = self.key(*key, || "dict expected string key".into());
        }
        match so_far {
            None => self.operation(operation, &items),
            Some(dict) if operation == Operation::Dict => {
                items.chunks(2).for_each(|pair| {
                    _ = self.operation(Operation::MapSet, &[dict, pair[0], pair[1]])
                });
                dict
            }
            Some(list) => {
                let more = self.operation(operation, &items);
                self.operation(Operation::ListExtend, &[list, more])
            }
        }
    }

    /// [`Self::piece`], in a function of its own that is given the `inputs`.
    fn piece_apart(
        &mut self,
        operation: Operation,
        so_far: ValueId,
        items: &[Expression],
        inputs: &BTreeSet<VariableId>,
    ) -> ValueId {
        let kinds = operation.describe().result;
        let mut builder =
            Builder::new(self.lowering, "more_items", self.function.site.and(self.span));
        let given = builder.parameter(Type::ANY);
        inputs.iter().for_each(|&variable| builder.capture(variable));
        let given = builder.check(given, kinds, String::new);
        let result = builder.piece(operation, Some(given), items);
        let function = builder.finish(result);
        let source = self.lowering.keep(function);
        let arguments: Operands = [so_far]
            .into_iter()
            .chain(inputs.iter().map(|variable| self.variables[variable]))
            .collect();
        let result = self.call(source, &arguments);
        self.check(result, kinds, String::new)
    }

    /// The outer variables that the items use, unless the items can assign or leave early.
    fn inputs(&self, items: &[Expression]) -> Option<BTreeSet<VariableId>> {
        let (mut used, mut pending) = (BTreeSet::new(), Vec::from_iter(items));
        while let Some(item) = pending.pop() {
            match &item.kind {
                ExpressionKind::Assign(..)
                | ExpressionKind::Break(_)
                | ExpressionKind::Continue(_)
                | ExpressionKind::Return(_) => return None,
                ExpressionKind::Variable(variable) => _ = used.insert(*variable),
                ExpressionKind::Lambda(id) => {
                    used.extend(&self.lowering.program.functions[*id].captures)
                }
                _ => item.for_each_child(|child| pending.push(child)),
            }
        }
        used.retain(|variable| self.variables.contains_key(variable));
        Some(used)
    }
}

/// Cuts the items, at multiples of `group`, into runs with about [`PIECE`] computed items each, and
/// no more than [`LONG`] in all.
fn pieces(mut items: &[Expression], group: usize) -> impl Iterator<Item = &[Expression]> {
    std::iter::from_fn(move || {
        let candidates = items.iter().take(LONG).enumerate();
        let computed =
            candidates.filter(|(_, item)| !matches!(item.kind, ExpressionKind::Literal(_)));
        let length = computed
            .map(|(index, _)| index / group * group)
            .nth(PIECE)
            .unwrap_or(items.len().min(LONG));
        items.split_off(..length).filter(|piece| !piece.is_empty())
    })
}

/// The form as JSON, if it holds nothing but literals, lists, and dicts with literal string keys.
fn json(operation: Operation, items: &[Expression], nesting: u32) -> Option<Json> {
    let item = |item: &Expression| match &item.kind {
        ExpressionKind::Literal(Literal::Nil) => Some(Json::Null),
        ExpressionKind::Literal(Literal::Bool(value)) => Some((*value).into()),
        ExpressionKind::Literal(Literal::Int(value)) => Some((*value).into()),
        ExpressionKind::Literal(Literal::Float(value)) => Some((*value).into()),
        ExpressionKind::Literal(Literal::String(value)) => Some((**value).into()),
        ExpressionKind::Primitive { operation, arguments } if nesting < MAX_NESTING => {
            json(*operation, arguments, nesting + 1)
        }
        _ => None,
    };
    match operation {
        Operation::List => items.iter().map(item).collect(),
        Operation::Dict => items
            .chunks(2)
            .map(|pair| Some((item(&pair[0])?.as_str()?.to_owned(), item(&pair[1])?)))
            .collect(),
        _ => None,
    }
}
