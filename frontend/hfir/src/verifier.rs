//! The verifier, which alone makes a [`Verified`] program. Its rules:
//!
//! 1. `main` exists and has no parameters. Every id names something.
//! 2. Every block is reached by a forward edge, and a backward edge leads to a block that dominates
//!    its source, so the graph is reducible. No edge leads to the entry.
//! 3. A value is a constant or is defined once, and its definition dominates its uses.
//! 4. Each operand, argument and result has the count and type that its instruction, edge or
//!    function declares. A scalar stands for a wider type only after a `cast`.
//! 5. A protected region is entered by its guard alone, and left only by `leave`s that share one
//!    target, which nothing else leads to. `caught_error` opens a handler, `check_depth` an entry.

use crate::analysis::{Dominators, Regions, predecessors};
use crate::{Block, BlockId, Function, Instruction, InstructionKind, Program, Terminator, Type};
use crate::{ValueId, table};
use cranelift_entity::PrimaryMap;
use std::fmt;

/// A program that has passed [`verify`].
#[derive(Clone, Debug)]
pub struct Verified(Program);

impl std::ops::Deref for Verified {
    type Target = Program;
    fn deref(&self) -> &Program {
        &self.0
    }
}

impl Verified {
    pub fn into_program(self) -> Program {
        self.0
    }
}

/// The first rule that a program breaks, and where.
#[derive(Debug)]
pub struct Invalid(String);

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Invalid {}

macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        if !$holds {
            return Err(format!($($message)*));
        }
    };
}

pub fn verify(program: Program) -> Result<Verified, Invalid> {
    let each = |check: fn(&Program, &Function) -> Result<(), String>| {
        program.functions.values().try_for_each(|function| {
            check(&program, function).map_err(|why| Invalid(format!("in {}: {why}", function.name)))
        })
    };
    each(check_ids)?;
    each(check_function)?;
    match program.functions.get(program.main) {
        Some(main) if main.parameters().is_empty() => Ok(Verified(program)),
        _ => Err(Invalid("main is missing or has parameters".into())),
    }
}

fn check_ids(program: &Program, function: &Function) -> Result<(), String> {
    require!(!function.blocks.is_empty(), "there is no entry block");
    for (id, value) in function.values.iter() {
        let structure = value.ty.structure().is_none_or(|id| program.structs.is_valid(id));
        let cell = value.ty.as_cell().is_none_or(|id| program.cells.is_valid(id));
        require!(structure && cell, "{id} has an unknown type");
        let fits = value.constant.as_ref().is_none_or(|constant| value.ty.contains(constant.ty()));
        require!(fits, "the constant {id} is not of its type");
    }
    for (id, block) in function.blocks.iter() {
        let mut values = block.uses().chain(block.definitions());
        require!(
            values.all(|value| function.values.is_valid(value)),
            "{id} names an unknown value"
        );
        for edge in block.terminator.edges() {
            let known = function.blocks.is_valid(edge.target) && edge.target != Function::ENTRY;
            require!(known, "{id} cannot lead to {}", edge.target);
        }
    }
    let mut sites = function.instructions().map(|each| each.site).chain([function.site]);
    let known = |place| program.places.is_valid(place);
    require!(sites.all(|site| site.map_or(function.is_library(), known)), "a site is unknown");
    Ok(())
}

fn check_function(program: &Program, function: &Function) -> Result<(), String> {
    let predecessors = predecessors(function);
    for (id, from) in predecessors.iter().skip(1) {
        require!(from.first().is_some_and(|&first| first < id), "no forward edge reaches {id}");
    }
    let dominators = Dominators::new(&predecessors);
    let mut homes: PrimaryMap<ValueId, Option<BlockId>> = table(function.values.len(), None);
    for (id, block) in function.blocks.iter() {
        for &from in predecessors[id].iter().filter(|&&from| from >= id) {
            require!(dominators.dominates(id, from), "the edge from {from} to {id} is irreducible");
        }
        let define = |homes: &mut PrimaryMap<_, Option<_>>, value: ValueId| {
            let first = homes[value].replace(id).is_none();
            require!(
                first && function.values[value].constant.is_none(),
                "{value} is defined twice"
            );
            Ok(())
        };
        let available = |homes: &PrimaryMap<_, Option<_>>, value: ValueId| {
            let defined = homes[value].is_some_and(|home| dominators.dominates(home, id));
            require!(defined || function.constant(value).is_some(), "{value} is undefined in {id}");
            Ok(())
        };
        block.parameters.iter().try_for_each(|&value| define(&mut homes, value))?;
        for instruction in &block.instructions {
            instruction.operands.iter().try_for_each(|&value| available(&homes, value))?;
            check_instruction(program, function, instruction)?;
            define(&mut homes, instruction.result)?;
        }
        block.terminator.uses().try_for_each(|value| available(&homes, value))?;
        check_terminator(function, id, block)?;
    }
    check_regions(function, &predecessors)
}

fn check_use(function: &Function, value: ValueId, expected: Type) -> Result<(), String> {
    let actual = function.ty(value);
    require!(expected.contains(actual), "{value} has the wrong type for its use");
    require!(!actual.is_scalar() || expected.is_scalar(), "{value} is used without a cast");
    Ok(())
}

fn check_instruction(
    program: &Program,
    function: &Function,
    instruction: &Instruction,
) -> Result<(), String> {
    let Instruction { result, kind, ref operands, .. } = *instruction;
    let malformed = || format!("the instruction that defines {result} has the wrong operands");
    let declared = program.result_type(kind, operands.len()).ok_or_else(malformed)?;
    let actual = function.ty(result);
    if kind == InstructionKind::Cast {
        let from = function.ty(operands[0]);
        let cells = from.as_cell().or(actual.as_cell()).is_some();
        require!(!cells && (actual.contains(from) || !from.is_scalar()), "{result} is a bad cast");
        return Ok(());
    }
    for (index, &operand) in operands.iter().enumerate() {
        let expected = program.operand_type(kind, index, operands.len()).ok_or_else(malformed)?;
        check_use(function, operand, expected)?;
    }
    let same_holder =
        actual.representation() == declared.representation() || declared == Type::FUNCTION;
    require!(same_holder && declared.contains(actual), "{result} has the wrong type");
    Ok(())
}

fn check_terminator(function: &Function, id: BlockId, block: &Block) -> Result<(), String> {
    match block.terminator {
        Terminator::Branch(condition, _) => check_use(function, condition, Type::BOOL)?,
        Terminator::Return(value) => check_use(function, value, function.result)?,
        _ => {}
    }
    for edge in block.terminator.edges() {
        let parameters = &function.blocks[edge.target].parameters;
        let fits = parameters.len() == edge.arguments.len();
        require!(fits, "the edge from {id} to {} has the wrong number of arguments", edge.target);
        for (&argument, &parameter) in edge.arguments.iter().zip(parameters) {
            check_use(function, argument, function.ty(parameter))?;
        }
    }
    Ok(())
}

fn check_regions(
    function: &Function,
    predecessors: &PrimaryMap<BlockId, Vec<BlockId>>,
) -> Result<(), String> {
    let regions = Regions::new(function);
    for (id, block) in function.blocks.iter() {
        let guard = regions.guard_of(id);
        for (index, edge) in block.terminator.edges().iter().enumerate() {
            let inside = regions.guard_of(edge.target) == regions.guard_along(function, id, index);
            require!(inside, "the edge from {id} to {} crosses a protected region", edge.target);
        }
        match &block.terminator {
            Terminator::Guard(edges) => {
                let alone = edges.iter().all(|edge| predecessors[edge.target].len() == 1);
                let bare = edges.iter().all(|edge| edge.arguments.is_empty());
                require!(alone && bare, "the guard of {id} shares a target or passes arguments");
            }
            Terminator::Leave(edge) => {
                let exit = guard.and_then(|guard| regions.exit_of(guard));
                require!(exit == Some(edge.target), "{id} leaves to the wrong block");
            }
            Terminator::Return(_) => {
                require!(guard.is_none(), "{id} returns from a protected region")
            }
            _ => {}
        }
        if let Some(exit) = regions.exit_of(id) {
            let leaves = predecessors[exit].iter().all(|&from| regions.guard_of(from) == Some(id));
            require!(leaves, "{exit} is not reached from the region of {id} alone");
        }
        for (index, instruction) in block.instructions.iter().enumerate() {
            let opens = match instruction.kind {
                InstructionKind::CheckDepth => id == Function::ENTRY,
                InstructionKind::CaughtError => predecessors[id].first().is_some_and(|&from| {
                    matches!(&function.blocks[from].terminator, Terminator::Guard([_, edge]) if edge.target == id)
                }),
                _ => continue,
            };
            require!(opens && index == 0, "{} is out of place", instruction.result);
        }
    }
    Ok(())
}
