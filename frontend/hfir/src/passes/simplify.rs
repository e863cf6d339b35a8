//! Tidies one function: fewer blocks, fewer parameters, and no code that nothing needs.

use crate::analysis::predecessors;
use crate::{Block, BlockId, Constant, Edge, Function, Terminator, ValueId, table};
use cranelift_entity::PrimaryMap;

pub(super) fn simplify(function: &mut Function) {
    if function.blocks.len() > 1 {
        remove_unreachable_blocks(function);
        remove_trivial_parameters(function);
        shorten_jumps(function);
        remove_unreachable_blocks(function);
        remove_trivial_parameters(function);
        merge_blocks(function);
        remove_unreachable_blocks(function);
    }
    remove_dead_code(function);
}

fn remove_unreachable_blocks(function: &mut Function) {
    let mut reached = table(function.blocks.len(), false);
    let mut renamed = table(function.blocks.len(), Function::ENTRY);
    reached[Function::ENTRY] = true;
    for (id, block) in std::mem::take(&mut function.blocks) {
        if reached[id] {
            block.terminator.edges().iter().for_each(|edge| reached[edge.target] = true);
            renamed[id] = function.blocks.push(block);
        }
    }
    let edges = function.blocks.values_mut().flat_map(|block| block.terminator.edges_mut());
    edges.for_each(|edge| edge.target = renamed[edge.target]);
}

/// For each block, the edges into it: their source, and their number there.
fn incoming_edges(function: &Function) -> PrimaryMap<BlockId, Vec<(BlockId, usize)>> {
    let mut incoming: PrimaryMap<_, Vec<_>> = table(function.blocks.len(), Vec::new());
    for (id, block) in function.blocks.iter() {
        let edges = block.terminator.edges().iter().enumerate();
        edges.for_each(|(index, edge)| incoming[edge.target].push((id, index)));
    }
    incoming
}

/// Replaces each parameter that is only ever given one value by that value.
fn remove_trivial_parameters(function: &mut Function) {
    let incoming = incoming_edges(function);
    let mut aliases: PrimaryMap<ValueId, ValueId> = function.values.keys().collect();
    let resolve = |aliases: &PrimaryMap<_, _>, mut value| {
        while aliases[value] != value {
            value = aliases[value];
        }
        value
    };
    let mut found = false;
    for (id, block) in function.blocks.iter().skip(1) {
        for (position, &parameter) in block.parameters.iter().enumerate() {
            let edges = incoming[id]
                .iter()
                .map(|&(from, index)| &function.blocks[from].terminator.edges()[index]);
            let given = edges.map(|edge| resolve(&aliases, edge.arguments[position]));
            let mut given = given.filter(|&value| value != parameter);
            if let Some(only) = given.next().filter(|&first| given.all(|value| value == first)) {
                let name = function.values[parameter].name.clone();
                let value = &mut function.values[only];
                value.name = value.name.take().or(name);
                (aliases[parameter], found) = (only, true);
            }
        }
    }
    if found {
        retain_parameters(function, |parameter| aliases[parameter] == parameter);
        function
            .blocks
            .values_mut()
            .for_each(|block| block.replace_uses(|value| resolve(&aliases, value)));
    }
}

fn retain_parameters(function: &mut Function, keep: impl Fn(ValueId) -> bool) {
    for id in function.blocks.keys() {
        let mut terminator = std::mem::take(&mut function.blocks[id].terminator);
        for edge in terminator.edges_mut() {
            let mut parameters = function.blocks[edge.target].parameters.iter();
            edge.arguments.retain(|_| parameters.next().is_some_and(|&parameter| keep(parameter)));
        }
        function.blocks[id].terminator = terminator;
    }
    function
        .blocks
        .values_mut()
        .skip(1)
        .for_each(|block| block.parameters.retain(|&each| keep(each)));
}

/// Decides constant branches, and skips blocks that only jump on or return.
fn shorten_jumps(function: &mut Function) {
    let mut is_header = table(function.blocks.len(), false);
    // From the end, so that every later block has been shortened already.
    for id in function.blocks.keys().rev() {
        let mut terminator = std::mem::take(&mut function.blocks[id].terminator);
        if let Terminator::Branch(condition, edges) = &terminator
            && let Some(&Constant::Bool(truth)) = function.constant(*condition)
        {
            terminator = Terminator::Jump(edges[usize::from(!truth)].clone());
        }
        terminator.edges().iter().for_each(|edge| is_header[edge.target] |= edge.target <= id);
        let empty = |edge: &Edge| {
            Some(&function.blocks[edge.target])
                .filter(|block| block.instructions.is_empty() && !is_header[edge.target])
        };
        if matches!(terminator, Terminator::Jump(_) | Terminator::Branch(..)) {
            for edge in terminator.edges_mut() {
                if let Some(Block { parameters, terminator: Terminator::Jump(onward), .. }) =
                    empty(edge)
                    && parameters.is_empty()
                    && (onward.target > edge.target || onward.target <= id)
                {
                    *edge = onward.clone();
                }
            }
        }
        if let Terminator::Jump(edge) = &terminator
            && let Some(Block { parameters, terminator: Terminator::Return(value), .. }) =
                empty(edge)
        {
            let position = parameters.iter().position(|parameter| parameter == value);
            terminator =
                Terminator::Return(position.map_or(*value, |position| edge.arguments[position]));
        }
        function.blocks[id].terminator = terminator;
    }
}

/// Appends to each block the blocks that only it jumps to, leaving those unreachable.
fn merge_blocks(function: &mut Function) {
    let predecessors = predecessors(function);
    for id in function.blocks.keys() {
        while let Terminator::Jump(Edge { target, .. }) = function.blocks[id].terminator
            && predecessors[target].len() == 1
        {
            let next = std::mem::take(&mut function.blocks[target]);
            function.blocks[id].instructions.extend(next.instructions);
            function.blocks[id].terminator = next.terminator;
        }
    }
}

/// Drops the instructions and block parameters that nothing observable depends on.
pub(super) fn remove_dead_code(function: &mut Function) {
    #[derive(Clone, Copy)]
    enum Definition {
        None,
        Parameter(BlockId, usize),
        Result(BlockId, usize),
    }
    let mut definitions = table(function.values.len(), Definition::None);
    let mut pending = Vec::new();
    for (id, block) in function.blocks.iter() {
        for (index, &parameter) in block.parameters.iter().enumerate() {
            definitions[parameter] = Definition::Parameter(id, index);
        }
        for (index, instruction) in block.instructions.iter().enumerate() {
            definitions[instruction.result] = Definition::Result(id, index);
            if instruction.kind.is_observable() {
                pending.extend(&instruction.operands);
            }
        }
        pending.extend(block.terminator.operand());
    }
    let incoming = incoming_edges(function);
    let mut needed = table(function.values.len(), false);
    while let Some(value) = pending.pop() {
        if function.constant(value).is_some() || std::mem::replace(&mut needed[value], true) {
            continue;
        }
        match definitions[value] {
            Definition::None => {}
            Definition::Result(id, index) => {
                pending.extend(&function.blocks[id].instructions[index].operands)
            }
            Definition::Parameter(id, position) => {
                pending.extend(incoming[id].iter().map(|&(from, index)| {
                    function.blocks[from].terminator.edges()[index].arguments[position]
                }))
            }
        }
    }
    retain_parameters(function, |parameter| needed[parameter]);
    for block in function.blocks.values_mut() {
        block.instructions.retain(|each| each.kind.is_observable() || needed[each.result]);
    }
}
