//! Follows what each register holds along every path, those through handlers included.
//!
//! 1. A scalar is read as the type that it was written as, so a float is always finite.
//! 2. No register is read before it is written, or after it is moved from or released.
//! 3. A call is passed what its function declares, and leaves nothing in the callee's registers.
//! 4. A function returns what it declares, and with every reference released or handed over.

use super::contents::{Content, Contents};
use super::{Rejection, Rule, at, require};
use crate::{Bank, Field, Function, Holds, Instruction, Mark, Program, source};
use howlframe_hfir::Constant;
use std::collections::BTreeSet;

/// Compiled code takes a few units of work for each instruction. Code can be forged that would
/// take a number of rounds that grows with its size, and is refused here instead.
const BASE_WORK: u64 = 1 << 22;
const WORK_PER_INSTRUCTION: u64 = 256;

pub(super) fn check(program: &Program) -> Result<(), Rejection> {
    let size = (program.code.len() + program.lists.len()) as u64;
    let mut flow = Flow {
        program,
        uncounted: vec![false; program.code.len()],
        is_merge: vec![false; program.code.len()],
        merges: Vec::new(),
        pending: BTreeSet::new(),
        work: 0,
        budget: BASE_WORK + WORK_PER_INSTRUCTION * size,
    };
    program.uncounted.iter().for_each(|&position| flow.uncounted[position as usize] = true);
    let jumps = program.code.iter().filter_map(|instruction| instruction.target());
    let targets = jumps.chain(program.handlers.iter().map(|handler| handler.target));
    targets.for_each(|position| flow.is_merge[position as usize] = true);
    program.functions.iter().try_for_each(|function| flow.function(function))
}

/// Indexed by [`Bank`].
type State = [Contents; 2];

struct Merge {
    /// What holds on all the paths that have arrived so far.
    state: State,
    /// The last of them.
    seen: State,
}

struct Flow<'a> {
    program: &'a Program,
    /// These two have an entry for each instruction of the program.
    uncounted: Vec<bool>,
    is_merge: Vec<bool>,
    /// An entry for each instruction of the current function.
    merges: Vec<Option<Box<Merge>>>,
    /// The merges to go on from. The earliest comes first, so a loop settles before what follows it.
    pending: BTreeSet<u32>,
    work: u64,
    budget: u64,
}

impl Flow<'_> {
    fn function(&mut self, function: &Function) -> Result<(), Rejection> {
        let mut state = [function.scalars, function.values].map(Contents::new);
        for (holds, index) in registers(function.parameters.iter().copied(), [0, 0]) {
            state[holds.bank() as usize].set(index, Content::of(holds));
        }
        self.merges.clear();
        self.merges.resize_with(function.code.len(), || None);
        self.arrive(function, function.code.start, &state);

        while let Some(start) = self.pending.pop_first() {
            let merge = self.merges[(start - function.code.start) as usize].as_ref();
            let mut state = merge.expect("a path has arrived at a pending merge").state.clone();
            for position in start.. {
                let instruction = self.program.code[position as usize];
                self.instruction(function, position, instruction, &mut state)
                    .map_err(at(position))?;
                if instruction.opcode.is(Mark::Last) {
                    break;
                } else if self.is_merge[position as usize + 1] {
                    self.arrive(function, position + 1, &state);
                    break;
                }
            }
        }
        Ok(())
    }

    fn arrive(&mut self, function: &Function, position: u32, state: &State) {
        let changed = match &mut self.merges[(position - function.code.start) as usize] {
            Some(merge) => {
                let seen = std::mem::replace(&mut merge.seen, state.clone());
                let join =
                    |bank: usize| merge.state[bank].join(&state[bank], &seen[bank], &mut self.work);
                [0, 1].map(join).contains(&true)
            }
            first => {
                *first = Some(Box::new(Merge { state: state.clone(), seen: state.clone() }));
                true
            }
        };
        if changed {
            self.pending.insert(position);
        }
    }

    fn instruction(
        &mut self,
        function: &Function,
        position: u32,
        instruction: Instruction,
        state: &mut State,
    ) -> Rule {
        self.work += 1 + instruction.list().map_or(0, |list| list.len() as u64);
        require(self.work <= self.budget, "the code is too tangled to verify")?;
        let (program, opcode) = (self.program, instruction.opcode);
        let (mut operand, mut result) = (None, None);
        program.try_each_operand(instruction, |kind, field| {
            let written = |holds: Holds| Some((holds.bank(), field, Content::of(holds)));
            let counted = |holds| match holds {
                Holds::Counted if self.uncounted[position as usize] => Holds::Uncounted,
                holds => holds,
            };
            match kind {
                Field::Bool => expect(state, field, Holds::Bool)?,
                Field::Int => expect(state, field, Holds::Int)?,
                Field::Float => expect(state, field, Holds::Float)?,
                Field::Scalar => operand = Some(read(&state[Bank::Scalar as usize], field)?),
                Field::Source | Field::Owned => operand = Some(take(program, state, field)?),
                Field::Released => state[Bank::Value as usize].set(field, Content::NOTHING),
                Field::ToBool => result = written(Holds::Bool),
                Field::ToInt => result = written(Holds::Int),
                Field::ToFloat => result = written(Holds::Float),
                Field::ToUncounted => result = written(Holds::Uncounted),
                Field::ToSame if self.uncounted[position as usize] => {
                    result = written(Holds::Uncounted)
                }
                Field::ToValue => result = written(counted(Holds::Counted)),
                Field::ToResult => {
                    let declared = program.callee(instruction).and_then(|callee| callee.result);
                    result = declared.map(counted).and_then(written);
                }
                Field::ToScalar | Field::ToSame => {
                    result = kind.bank().map(|bank| (bank, field, Content::NOTHING))
                }
                _ => {}
            }
            Ok(())
        })?;
        if let Some(bases) = instruction.bases() {
            self.pass_arguments(function, instruction, bases, state)?;
        }
        if let Some(handler) = program.error_edge(position) {
            self.arrive(function, handler, state);
        }
        if let Some((bank, index, content)) = result {
            // An instruction that both jumps and writes may do so in either order.
            if let Some(target) = instruction.target() {
                self.arrive(function, target, state);
            }
            let copied = operand.filter(|_| content == Content::NOTHING);
            state[bank as usize].set(index, copied.unwrap_or(content));
        }
        if let Some(target) = instruction.target() {
            self.arrive(function, target, state);
        }
        if opcode.is(Mark::Returns) {
            let fits = match (operand, function.result) {
                (Some(content), Some(holds)) => content.fits(holds),
                (given, declared) => given.is_none() && declared.is_none(),
            };
            require(fits, "a function returns the wrong type")?;
            let owed = state[Bank::Value as usize].clear_from(0, &mut self.work);
            require(!owed, "a reference is never released")?;
        }
        Ok(())
    }

    fn pass_arguments(
        &mut self,
        function: &Function,
        call: Instruction,
        bases: [u32; 2],
        state: &mut State,
    ) -> Rule {
        let declared = self.program.callee(call).map_or(&[][..], |callee| &callee.parameters);
        let dynamic = self.program.arity(call).unwrap_or(0) as usize;
        let parameters = declared.iter().copied();
        let parameters = parameters.chain(std::iter::repeat_n(Holds::Counted, dynamic));
        for (holds, index) in registers(parameters, bases) {
            self.work += 1;
            let bank = &mut state[holds.bank() as usize];
            let fits = index < function.size(holds.bank()) && bank.get(index).fits(holds);
            require(fits, "a call does not fit its function's signature")?;
            bank.set(index, Content::NOTHING);
        }
        let owed = [0, 1].map(|bank| state[bank].clear_from(bases[bank], &mut self.work));
        require(!owed.contains(&true), "a call is passed a reference that it does not take")
    }
}

/// The register of each parameter, for a function whose banks start at `next`.
fn registers(
    parameters: impl Iterator<Item = Holds>,
    mut next: [u32; 2],
) -> impl Iterator<Item = (Holds, u32)> {
    parameters.map(move |holds| {
        next[holds.bank() as usize] += 1;
        (holds, next[holds.bank() as usize] - 1)
    })
}

fn read(bank: &Contents, index: u32) -> Rule<Content> {
    let content = bank.get(index);
    require(content.is_readable(), "a register is read that may hold nothing").map(|()| content)
}

fn expect(state: &State, index: u32, holds: Holds) -> Rule {
    let content = read(&state[Bank::Scalar as usize], index)?;
    require(content.fits(holds), "a register has the wrong type")
}

fn take(program: &Program, state: &mut State, field: u32) -> Rule<Content> {
    let (values, index) = (&mut state[Bank::Value as usize], field & source::INDEX);
    if field & source::CONSTANT != 0 {
        let counted = matches!(program.constants[index as usize], Constant::String(_));
        return Ok(Content::of(if counted { Holds::Counted } else { Holds::Uncounted }));
    }
    let content = read(values, index)?;
    if field & source::MOVE != 0 {
        values.set(index, Content::NOTHING);
    }
    Ok(content)
}
