//! Derives the checks of `--no-collections`: one wherever a new collection can reach the program.
//! The library may use collections on the way to a result, so its genuine functions have none.

use howlframe_hfir::analysis::CallGraph;
use howlframe_hfir::{Function, Instruction, InstructionKind, Operands, Program, Type, table};
use howlframe_operations::{Kinds, Operation};

const COLLECTIONS: Kinds = Kinds::SEQUENCE.union(Kinds::DICT);

pub fn admit(program: &mut Program) {
    let is_maker = |function: &Function| {
        let mut kinds = function.instructions().map(|instruction| instruction.kind);
        kinds.any(|kind| matches!(kind, InstructionKind::Primitive(which) if makes(which)))
    };
    let spared = match program.functions.values().any(|it| it.is_library() && is_maker(it)) {
        true => super::library::genuine(program),
        false => table(program.functions.len(), false),
    };
    let reaches_maker =
        CallGraph::new(program).reaching(|id| spared[id] && is_maker(&program.functions[id]));
    let is_unchecked = |id| spared[id] && reaches_maker[id];
    let has_unchecked_value = program.functions.values().flat_map(Function::instructions).any(
        |instruction| matches!(instruction.kind, InstructionKind::MakeClosure(id) if is_unchecked(id)),
    );
    let needs_check = |kind| match kind {
        InstructionKind::Primitive(operation) => makes(operation),
        InstructionKind::Call(callee) => is_unchecked(callee),
        InstructionKind::CallClosure => has_unchecked_value,
        _ => false,
    };
    for (_, function) in program.functions.iter_mut().filter(|&(id, _)| !spared[id]) {
        for id in function.blocks.keys() {
            for instruction in std::mem::take(&mut function.blocks[id].instructions) {
                let check = needs_check(instruction.kind).then(|| Instruction {
                    result: function.new_value(Type::NIL),
                    kind: InstructionKind::Primitive(Operation::AdmitCollection),
                    operands: Operands::from_slice(&[instruction.result]),
                    site: instruction.site,
                });
                function.blocks[id].instructions.extend([instruction].into_iter().chain(check));
            }
        }
    }
}

/// Whether it can give a collection without being given one. The table says `collects` only of
/// operations that programs use directly.
fn makes(operation: Operation) -> bool {
    let description = operation.describe();
    let takes = description.operands.iter().any(|operand| operand.kinds.intersects(COLLECTIONS));
    description.collects || description.result.intersects(COLLECTIONS) && !takes
}
