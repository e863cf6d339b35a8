//! Gives each value a register, by a linear scan over the extents of its variable.
//!
//! A bank of a frame holds, in order: the parameters and other variables, scratch registers and
//! loop constants as they are asked for, and the arguments of the next call.

use super::assembler::load;
use crate::{Bank, Opcode, Register, source};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_hfir::analysis::{Liveness, VariableId, Variables};
use howlframe_hfir::{Constant, Function, Instruction, InstructionKind, Program, ValueId, table};
use howlframe_hfir::{Representation, Type};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Marks a register of the argument area, whose start is known only once the function is compiled.
pub(super) const OUTGOING: u32 = 1 << 29;

/// Marks the register of a result that needs no release.
pub(super) const UNCOUNTED: u32 = 1 << 28;

/// Each is loaded on entry, so there is a bound.
const MAX_LOOP_CONSTANTS: usize = 64;

pub(super) struct Registers {
    variables: Variables,
    homes: PrimaryMap<VariableId, Option<Register>>,
    banks: [BankState; 2],
    /// The [`load`] of each scalar constant that stays in a register, and that register.
    pub loop_constants: Vec<((Opcode, u64), u32)>,
}

#[derive(Default)]
struct BankState {
    /// How many of the locals are variables.
    variables: u32,
    locals: u32,
    outgoing: u32,
    scratch: Vec<u32>,
    scratch_in_use: usize,
}

impl BankState {
    fn fresh(&mut self) -> u32 {
        self.locals += 1;
        self.locals - 1
    }
}

/// The arguments of a call that have something to pass, each with the register it is passed in.
pub(crate) fn outgoing(
    program: &Program,
    call: &Instruction,
    mut next: [u32; 2],
) -> impl Iterator<Item = (ValueId, Register)> {
    let skipped = usize::from(call.kind == InstructionKind::CallClosure);
    call.operands.iter().enumerate().skip(skipped).filter_map(move |(index, &value)| {
        let bank = Bank::of(program.operand_type(call.kind, index, call.operands.len())?)?;
        next[bank as usize] += 1;
        Some((value, Register { bank, index: next[bank as usize] - 1 }))
    })
}

impl Registers {
    pub fn new(
        program: &Program,
        function: &Function,
        liveness: &Liveness,
        uses: &PrimaryMap<ValueId, u32>,
    ) -> Self {
        let holder =
            |ty: Type| if ty.is_scalar() { ty.representation() } else { Representation::Dynamic };
        let variables = Variables::new(function, liveness, holder);
        let mut homes = table(variables.all.len(), None);
        let mut banks: [BankState; 2] = Default::default();

        // A value made for the very next call is made where that call wants it.
        let mut wanted = HashMap::default();
        for block in function.blocks.values() {
            wanted.clear();
            for instruction in block.instructions.iter().rev() {
                if let Some(register) = wanted.remove(&instruction.result)
                    && let Some(variable) = variables.of(instruction.result)
                    && uses[instruction.result] == 1
                    && variables.all[variable].members == 1
                {
                    homes[variable] = Some(register);
                }
                if matches!(
                    instruction.kind,
                    InstructionKind::Call(_) | InstructionKind::CallClosure
                ) {
                    wanted.clear();
                    for (value, register) in outgoing(program, instruction, [OUTGOING; 2]) {
                        let needed = &mut banks[register.bank as usize].outgoing;
                        *needed = (register.index - OUTGOING + 1).max(*needed);
                        wanted.insert(value, register);
                    }
                }
            }
        }

        let mut busy: [BinaryHeap<Reverse<(u32, u32)>>; 2] = Default::default();
        for (id, variable) in variables.all.iter() {
            let (None, Some(bank)) = (homes[id], Bank::of(variable.ty)) else { continue };
            let busy = &mut busy[bank as usize];
            let is_free =
                busy.peek().is_some_and(|Reverse((end, _))| *end <= variable.extent.start);
            let freed = if is_free { busy.pop().map(|Reverse((_, index))| index) } else { None };
            let index = freed.unwrap_or_else(|| banks[bank as usize].fresh());
            busy.push(Reverse((variable.extent.end, index)));
            homes[id] = Some(Register { bank, index });
        }
        banks.iter_mut().for_each(|bank| bank.variables = bank.locals);
        Self { variables, homes, banks, loop_constants: Vec::new() }
    }

    /// `None` for a constant.
    pub fn of(&self, value: ValueId) -> Option<Register> {
        self.homes[self.variables.of(value)?]
    }

    /// The same, once the function is compiled and the argument area has its place.
    pub fn settled(&self, value: ValueId) -> Option<Register> {
        self.of(value)
            .map(|Register { bank, index }| Register { bank, index: self.settle(index, bank) })
    }

    /// A field that names a register of the bank, or a constant, without the compiler's own marks.
    pub fn settle(&self, field: u32, bank: Bank) -> u32 {
        match field & (OUTGOING | source::CONSTANT) {
            0 => field & !UNCOUNTED,
            OUTGOING => (field & !(OUTGOING | UNCOUNTED)) + self.outgoing_start(bank),
            _ => field,
        }
    }

    /// A register that is free until the next [`Self::free_scratch`].
    pub fn scratch(&mut self, bank: Bank) -> u32 {
        let bank = &mut self.banks[bank as usize];
        if bank.scratch_in_use == bank.scratch.len() {
            let fresh = bank.fresh();
            bank.scratch.push(fresh);
        }
        bank.scratch_in_use += 1;
        bank.scratch[bank.scratch_in_use - 1]
    }

    pub fn free_scratch(&mut self) {
        self.banks.iter_mut().for_each(|bank| bank.scratch_in_use = 0);
    }

    /// A scalar register that holds the constant throughout the function, if there is room for one.
    pub fn loop_constant(&mut self, constant: &Constant) -> Option<u32> {
        let load = load(constant)?;
        let known = self.loop_constants.iter().find(|each| each.0 == load).map(|each| each.1);
        if known.is_some() || self.loop_constants.len() == MAX_LOOP_CONSTANTS {
            return known;
        }
        let register = self.banks[Bank::Scalar as usize].fresh();
        self.loop_constants.push((load, register));
        Some(register)
    }

    pub fn scratch_range(&self, bank: Bank) -> Range<u32> {
        self.banks[bank as usize].variables..self.outgoing_start(bank)
    }

    fn outgoing_start(&self, bank: Bank) -> u32 {
        self.banks[bank as usize].locals
    }

    pub fn frame_size(&self, bank: Bank) -> u32 {
        self.outgoing_start(bank) + self.banks[bank as usize].outgoing
    }
}
