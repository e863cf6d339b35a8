//! Compares the characters of a string by their code points, so that a scan makes no strings.

use crate::{Constant, Function, Instruction, InstructionKind, Type, ValueId};
use foldhash::HashMap;
use howlframe_operations::Operation;

pub(super) fn compare_code_points(function: &mut Function) {
    const CHARACTER: InstructionKind = InstructionKind::Primitive(Operation::StringCharacter);
    if !function.instructions().any(|instruction| instruction.kind == CHARACTER) {
        return;
    }
    // Each character gets its code point beside it. Whichever of the two goes unused is dead code.
    let mut codes = HashMap::<ValueId, ValueId>::default();
    for id in function.blocks.keys() {
        for mut instruction in std::mem::take(&mut function.blocks[id].instructions) {
            if instruction.kind == CHARACTER {
                let (result, kind) = (
                    function.new_value(Type::INT),
                    InstructionKind::Primitive(Operation::CodePointAt),
                );
                function.values[result].name = function.values[instruction.result].name.clone();
                codes.insert(instruction.result, result);
                function.blocks[id].instructions.push(Instruction {
                    result,
                    kind,
                    ..instruction.clone()
                });
            } else if let InstructionKind::Primitive(operation) = instruction.kind
                && let Some(replacement) = on_code_points(operation)
                && instruction.operands.iter().any(|operand| codes.contains_key(operand))
                && let Some(operands) =
                    instruction.operands.iter().map(|&each| code(function, &codes, each)).collect()
            {
                (instruction.kind, instruction.operands) = (replacement, operands);
            }
            function.blocks[id].instructions.push(instruction);
        }
    }
}

fn on_code_points(operation: Operation) -> Option<InstructionKind> {
    Some(InstructionKind::Primitive(match operation {
        Operation::CharCode => return Some(InstructionKind::Cast),
        Operation::StringEqual => Operation::IntEqual,
        Operation::StringLess => Operation::IntLess,
        Operation::StringLessEqual => Operation::IntLessEqual,
        Operation::StringGreater => Operation::IntGreater,
        Operation::StringGreaterEqual => Operation::IntGreaterEqual,
        _ => return None,
    }))
}

/// The code point of a string that is known to have just one.
fn code(
    function: &mut Function,
    codes: &HashMap<ValueId, ValueId>,
    string: ValueId,
) -> Option<ValueId> {
    match function.constant(string) {
        Some(Constant::String(text)) => {
            let code = u32::from(text.parse::<char>().ok()?);
            Some(function.new_constant(Constant::Int(code.into())))
        }
        _ => codes.get(&string).copied(),
    }
}
