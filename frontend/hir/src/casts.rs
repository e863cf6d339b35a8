//! Makes each widening of a proven int to a float a node of its own.

use crate::build::At;
use crate::typing::{FieldTypes, arithmetic};
use crate::{Cast, Expression, ExpressionKind, Program, StructDefinition, StructId, Type};
use cranelift_entity::PrimaryMap;
use howlframe_operations::{Kinds, Operation};

pub fn insert(program: &mut Program) {
    let widener = Widener { fields: FieldTypes::of(program), structs: &program.structs };
    program.constants.values_mut().for_each(|constant| widener.visit(&mut constant.value));
    program.functions.values_mut().for_each(|function| widener.visit(&mut function.body));
}

struct Widener<'a> {
    structs: &'a PrimaryMap<StructId, StructDefinition>,
    fields: FieldTypes,
}

impl Widener<'_> {
    fn visit(&self, expression: &mut Expression) {
        expression.for_each_child_mut(|child| self.visit(child));
        match &mut expression.kind {
            ExpressionKind::Primitive { operation, arguments: operands }
            | ExpressionKind::Fold { operation, operands } => match operation {
                Operation::Add
                | Operation::Subtract
                | Operation::Multiply
                | Operation::Remainder => {
                    widen_mixed(operands);
                }
                _ => {
                    for (index, operand) in operands.iter_mut().enumerate() {
                        widen_for(operand, operation.operand(index).kinds.into());
                    }
                }
            },
            ExpressionKind::New { structure, fields } => {
                for (value, field) in fields.iter_mut().zip(&self.structs[*structure].fields) {
                    widen_for(value, field.ty);
                }
            }
            ExpressionKind::SetField { receiver, name, value } => {
                widen_for(value, self.fields.get(receiver.proven, name).unwrap_or(Type::ANY));
            }
            _ => {}
        }
    }
}

/// Widens each int that the fold meets with a float. Ints before the first float are added as ints.
fn widen_mixed(operands: &mut [Expression]) {
    let [first, rest @ ..] = operands else { return };
    if let Some(second) = rest.first() {
        widen_beside(first, second.proven.kinds);
    }
    let mut total = first.proven.kinds;
    for operand in rest {
        widen_beside(operand, total);
        total = arithmetic(total, operand.proven.kinds);
    }
}

fn widen_for(value: &mut Expression, wanted: Type) {
    widen_beside(value, wanted.kinds - Kinds::NIL);
}

fn widen_beside(value: &mut Expression, other: Kinds) {
    if other == Kinds::FLOAT && value.proven.kinds == Kinds::INT {
        *value = At(value.span).cast(Cast::Widen, value.take()).typed(Kinds::FLOAT.into());
    }
}
