//! Tells the library's functions from those that only claim to be, by comparing their code with the
//! library of this release.

use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::{HashMap, HashSet};
use howlframe_hfir::{CellId, Function, FunctionId, InstructionKind, Program, Type, table};
use std::sync::LazyLock;

/// Passed through a document, so that it is numbered as one that has been read.
static LIBRARY: LazyLock<Program> = LazyLock::new(|| {
    let lowered = howlframe_lowering::lower_library();
    let document = crate::write::document(&lowered, crate::Root::CliApp);
    document.and_then(|document| super::build(&document)).expect("the library fits the format")
});

/// For each function, whether it and all that it names are the library's own, unaltered.
pub fn genuine(program: &Program) -> PrimaryMap<FunctionId, bool> {
    let by_name: HashMap<_, _> =
        LIBRARY.functions.iter().map(|(id, function)| (&function.name, id)).collect();
    let mut verdicts = HashMap::default();
    let mut genuine = table(program.functions.len(), false);
    for (id, function) in program.functions.iter().filter(|(_, function)| function.is_library()) {
        let Some(&original) = by_name.get(&function.name) else { continue };
        let (mut pending, mut seen) = (vec![(id, original)], HashSet::default());
        genuine[id] = std::iter::from_fn(|| {
            let pair @ (own, original) = pending.pop()?;
            let callees = verdicts
                .entry(pair)
                .or_insert_with(|| compare(&program.functions[own], &LIBRARY.functions[original]));
            pending.extend(callees.iter().flatten().filter(|&&next| seen.insert(next)));
            Some(callees.is_some())
        })
        .all(|is_same| is_same);
    }
    genuine
}

/// If the two have the same code, the pairs of functions that they name.
fn compare(own: &Function, original: &Function) -> Option<Vec<(FunctionId, FunctionId)>> {
    let [(own, own_callees), (original, callees)] = [own, original].map(without_ids);
    (own == original).then(|| own_callees.into_iter().zip(callees).collect())
}

/// The function less the ids that depend on the rest of its program, and the functions among them.
fn without_ids(function: &Function) -> (Function, Vec<FunctionId>) {
    use InstructionKind::*;
    let (mut function, mut callees, blank) = (function.clone(), Vec::new(), CellId::new(0));
    for instruction in function.blocks.values_mut().flat_map(|block| &mut block.instructions) {
        match &mut instruction.kind {
            Call(id) | MakeClosure(id) => callees.push(std::mem::replace(id, FunctionId::new(0))),
            NewCell(id) | ReadCell(id) | WriteCell(id) => *id = blank,
            _ => {}
        }
    }
    let cells = function.values.values_mut().filter(|value| value.ty.as_cell().is_some());
    cells.for_each(|value| value.ty = Type::cell(blank));
    (function, callees)
}
