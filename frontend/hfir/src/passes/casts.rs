//! Boxes each scalar that stands where a wider type is expected, unless it has just come out of a box.

use crate::{
    Block, Function, Instruction, InstructionKind, Program, Site, Terminator, Type, Value, ValueId,
};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_operations::Kinds;
use smallvec::smallvec;

pub fn insert_casts(program: &mut Program) {
    for id in program.functions.keys() {
        for block_id in program.functions[id].blocks.keys() {
            let function = &mut program.functions[id];
            let instructions = std::mem::take(&mut function.blocks[block_id].instructions);
            let mut terminator = std::mem::take(&mut function.blocks[block_id].terminator);
            let mut out = Vec::with_capacity(instructions.len());
            let mut site = function.site;
            for mut instruction in instructions {
                site = instruction.site;
                let (kind, count) = (instruction.kind, instruction.operands.len());
                for (index, operand) in instruction.operands.iter_mut().enumerate() {
                    let function = &program.functions[id];
                    let is_box = kind == InstructionKind::Cast
                        && function.ty(instruction.result).contains(function.ty(*operand));
                    if !is_box && let Some(expected) = program.operand_type(kind, index, count) {
                        widen(&mut program.functions[id].values, &mut out, site, operand, expected);
                    }
                }
                out.push(instruction);
            }
            let Function { values, blocks, result, .. } = &mut program.functions[id];
            if let Terminator::Return(value) = &mut terminator {
                widen(values, &mut out, site, value, *result);
            }
            for edge in terminator.edges_mut() {
                for (argument, &parameter) in
                    edge.arguments.iter_mut().zip(&blocks[edge.target].parameters)
                {
                    let expected = values[parameter].ty;
                    widen(values, &mut out, site, argument, expected);
                }
            }
            let parameters = std::mem::take(&mut blocks[block_id].parameters);
            blocks[block_id] = Block { parameters, instructions: out, terminator };
        }
    }
}

fn widen(
    values: &mut PrimaryMap<ValueId, Value>,
    out: &mut Vec<Instruction>,
    site: Site,
    operand: &mut ValueId,
    expected: Type,
) {
    let narrow = &values[*operand];
    if !narrow.ty.is_scalar() || expected.is_scalar() {
        return;
    }
    // Where it can, the box keeps a type that shows there is nothing to release.
    let ty = Some(expected.meet(Type::UNCOUNTED)).filter(|ty| !ty.is_scalar()).unwrap_or(expected);
    let constant = narrow.constant.clone();
    let needs_cast = constant.is_none();
    let result = values.push(Value { ty, name: None, constant });
    if needs_cast {
        out.push(Instruction {
            result,
            kind: InstructionKind::Cast,
            operands: smallvec![*operand],
            site,
        });
    }
    *operand = result;
}

/// Where a dynamic value is expected, passes the one that a scalar, a string or a list came out of.
/// Boxing those again would allocate in Go.
pub(super) fn reuse_boxes(program: &mut Program) {
    for id in program.functions.keys() {
        let function = &program.functions[id];
        let unboxes = |cast: &&Instruction| {
            let kinds = function.ty(cast.result).kinds();
            let is_worth_it =
                kinds.is_single() && (Kinds::NUMBER | Kinds::STRING | Kinds::LIST).contains(kinds);
            cast.kind == InstructionKind::Cast
                && is_worth_it
                && !function.ty(cast.operands[0]).kinds().is_single()
        };
        let boxes: HashMap<_, _> = function
            .instructions()
            .filter(unboxes)
            .map(|cast| (cast.result, cast.operands[0]))
            .collect();
        if boxes.is_empty() {
            continue;
        }
        let mut blocks = function.blocks.clone();
        for Instruction { kind, operands, .. } in
            blocks.values_mut().flat_map(|block| &mut block.instructions)
        {
            let count = operands.len();
            for (index, operand) in operands.iter_mut().enumerate() {
                if *kind != InstructionKind::Cast
                    && program.operand_type(*kind, index, count) == Some(Type::ANY)
                {
                    *operand = boxes.get(operand).copied().unwrap_or(*operand);
                }
            }
        }
        for block in blocks.values_mut().filter(|_| function.result == Type::ANY) {
            if let Terminator::Return(value) = &mut block.terminator {
                *value = boxes.get(value).copied().unwrap_or(*value);
            }
        }
        program.functions[id].blocks = blocks;
        super::simplify::remove_dead_code(&mut program.functions[id]);
    }
}
