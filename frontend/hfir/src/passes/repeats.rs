//! Reuses the result of a pure operation that an earlier instruction has computed already.

use crate::analysis::{Dominators, predecessors};
use crate::{BlockId, Function, InstructionKind, Operands, Type, ValueId};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_operations::Access;

/// Only numbers are reused. A test is cheapest beside its branch, and keeping a string or a list
/// alive for later can cost more than it saves. An operation that can fail would have failed the
/// first time.
pub(super) fn reuse_results(function: &mut Function) {
    let dominators = Dominators::new(&predecessors(function));
    let mut aliases: PrimaryMap<ValueId, ValueId> = function.values.keys().collect();
    let mut latest = HashMap::<(InstructionKind, Operands), (BlockId, ValueId)>::default();
    for (id, block) in function.blocks.iter_mut() {
        block.instructions.retain(|instruction| {
            let is_pure = matches!(instruction.kind, InstructionKind::Primitive(_))
                && instruction.kind.access() == Access::Pure;
            if !is_pure
                || ![Type::INT, Type::FLOAT].contains(&function.values[instruction.result].ty)
            {
                return true;
            }
            let key = (
                instruction.kind,
                instruction.operands.iter().map(|&operand| aliases[operand]).collect(),
            );
            let known = latest.entry(key).or_insert((id, instruction.result));
            if !dominators.dominates(known.0, id) {
                *known = (id, instruction.result);
            }
            aliases[instruction.result] = known.1;
            known.1 == instruction.result
        });
        block.replace_uses(|value| aliases[value]);
    }
}
