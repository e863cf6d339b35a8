//! The rules that lowering keeps by construction, and that passes and hosts therefore assume.

use crate::{Cause, Refusal, Result, Root, require};
use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::HashMap;
use howlframe_hfir::analysis::{CallGraph, Dominators, Loops, Regions, predecessors};
use howlframe_hfir::{
    Block, BlockId, Function, FunctionId, InstructionKind, Program, Terminator, table,
};
use howlframe_operations::{Access, Operation};

/// Of a function, a call or a struct. A JavaScript function takes fewer than 65,535 arguments.
const MAX_PARAMETERS: usize = 30_000;
/// Loops and protected regions inside each other. Source nests 500 deep.
const MAX_NESTING: usize = 512;
/// Each is a labelled block in generated code, and one level of source opens up to three.
const MAX_OPEN_JOINS: usize = 3 * MAX_NESTING;

pub fn check(program: &Program, root: Root) -> Result {
    let main = &program.functions[program.main];
    require!(
        !main.is_library() && main.parameters().is_empty(),
        "`main` needs an `at`, and no parameters"
    );
    for structure in program.structs.values() {
        limit(structure.fields.len(), MAX_PARAMETERS, "fields in a struct")?;
    }
    let mut captures = HashMap::default();
    for (id, function) in program.functions.iter() {
        let within = |why: Refusal| why.within(format_args!("function `{}`", function.name));
        check_size(function).map_err(within)?;
        for instruction in function.instructions() {
            let count = instruction.operands.len();
            match instruction.kind {
                InstructionKind::Call(callee) | InstructionKind::MakeClosure(callee)
                    if callee == program.main =>
                {
                    return Err(within(Refusal::malformed("`main` cannot be called")));
                }
                InstructionKind::MakeClosure(callee) => require!(
                    *captures.entry(callee).or_insert(count) == count,
                    "the closures of `{}` differ in their number of captures",
                    program.functions[callee].name
                ),
                InstructionKind::CallClosure => limit(count, MAX_PARAMETERS, "operands of a call")?,
                InstructionKind::WriteGlobal(_) if id != program.main => {
                    return Err(within(Refusal::malformed("only `main` writes globals")));
                }
                _ => {}
            }
        }
    }
    check_server(program, root)?;
    check_globals(program, main)
}

fn limit(count: usize, most: usize, what: &str) -> Result {
    match count <= most {
        true => Ok(()),
        false => Err(Refusal::new(Cause::Limit, format_args!("there are more than {most} {what}"))),
    }
}

/// Go and Node parse nested statements by recursion.
fn check_size(function: &Function) -> Result {
    limit(function.parameters().len(), MAX_PARAMETERS, "parameters")?;
    let predecessors = predecessors(function);
    let dominators = Dominators::new(&predecessors);
    let is_join = |id: BlockId| predecessors[id].iter().filter(|&&from| from < id).count() > 1;
    let mut opened: PrimaryMap<BlockId, usize> = table(predecessors.len(), 0);
    predecessors.keys().filter(|&id| is_join(id)).for_each(|id| opened[dominators.parent(id)] += 1);
    let (loops, regions, mut open) = (Loops::new(&predecessors), Regions::new(function), 0);
    for id in predecessors.keys() {
        open = open - usize::from(is_join(id)) + opened[id];
        limit(open, MAX_OPEN_JOINS, "branches inside each other")?;
        let guards = std::iter::successors(regions.guard_of(id), |&guard| regions.guard_of(guard));
        let depth = loops.around(id).chain(guards).take(MAX_NESTING + 1).count();
        limit(depth, MAX_NESTING, "loops and guards inside each other")?;
    }
    Ok(())
}

/// A host has one server, and `build` meters a server by its root. So one chain of plain calls,
/// none of them in a loop, may lead to `http_server_start`.
fn check_server(program: &Program, root: Root) -> Result {
    let mut sites = HashMap::<_, Vec<_>>::default();
    for (id, function) in program.functions.iter() {
        let loops = Loops::new(&predecessors(function));
        for (block, Block { instructions, .. }) in function.blocks.iter() {
            let is_once = loops.around(block).next().is_none();
            for instruction in instructions {
                let (started, is_once) = match instruction.kind {
                    InstructionKind::Primitive(Operation::HttpServerStart) => (None, is_once),
                    InstructionKind::Call(callee) => (Some(callee), is_once),
                    InstructionKind::MakeClosure(callee) => (Some(callee), false),
                    _ => continue,
                };
                sites.entry(started).or_default().push((id, is_once));
            }
        }
    }
    let mut started = None;
    while let Some(found) = sites.remove(&started) {
        require!(root == Root::HttpServer, "`http_server_start` needs the root `http_server`");
        require!(matches!(found[..], [(_, true)]), "`http_server_start` can run more than once");
        started = Some(found[0].0);
    }
    Ok(())
}

/// `main` writes the globals once each and in order, before anything can read them. That makes a
/// read pure, and gives it the type of what was written.
fn check_globals(program: &Program, main: &Function) -> Result {
    let all = program.globals.len();
    // How many globals must have been written before an instruction, or a function, may run.
    let needs = |of_functions: &PrimaryMap<FunctionId, usize>, kind: InstructionKind| match kind {
        InstructionKind::ReadGlobal(global) => global.index() + 1,
        InstructionKind::Call(callee) => of_functions[callee],
        InstructionKind::Primitive(Operation::Step) => 0,
        _ if kind.access() == Access::Host => all,
        _ => 0,
    };
    let mut of_functions = table(program.functions.len(), all);
    for id in CallGraph::new(program).bottom_up() {
        let each = program.functions[id].instructions().map(|it| needs(&of_functions, it.kind));
        of_functions[id] = each.max().unwrap_or(0);
    }

    let mut on_entry: PrimaryMap<BlockId, Option<usize>> = table(main.blocks.len(), None);
    let name = |index| &program.globals[EntityRef::new(index)].name;
    for (id, block) in main.blocks.iter() {
        let mut written = on_entry[id].unwrap_or(0);
        let check_ready = |written: usize, needed: usize| {
            require!(written >= needed, "the global `{}` is written too late", name(written));
            Ok(())
        };
        for instruction in &block.instructions {
            check_ready(written, needs(&of_functions, instruction.kind))?;
            if let InstructionKind::WriteGlobal(global) = instruction.kind {
                let index = global.index();
                require!(index == written, "the global `{}` is written out of turn", name(index));
                written += 1;
            }
        }
        if let Terminator::Guard(_) = block.terminator {
            check_ready(written, all)?;
        }
        for edge in block.terminator.edges() {
            let other = *on_entry[edge.target].get_or_insert(written);
            let first = other.min(written);
            require!(
                other == written,
                "the global `{}` is written on some paths only",
                name(first)
            );
        }
    }
    Ok(())
}
