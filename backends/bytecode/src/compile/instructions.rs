//! The bytecode for each HFIR instruction.

use super::Compiler;
use super::assembler::bits;
use super::registers::{OUTGOING, Register, outgoing};
use crate::{Bank, Field, Opcode, is_listed, source};
use cranelift_entity::EntityRef;
use howlframe_hfir::analysis::Events;
use howlframe_hfir::{Constant, Instruction, InstructionKind, Type, ValueId};
use howlframe_operations::Operation;

impl Compiler<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction, events: &Events) {
        let Instruction { result, kind, ref operands, site } = *instruction;
        self.out.site = site;
        self.registers.free_scratch();
        let id = |index: usize| index as u32;
        match kind {
            InstructionKind::Primitive(operation) => self.primitive(operation, instruction, events),
            InstructionKind::Cast => match self.registers.of(result) {
                Some(to) => self.transfer(to, operands[0], events),
                None => self.release(operands.iter().copied().filter(|&value| events.moves(value))),
            },
            InstructionKind::Call(callee) => {
                self.pass_arguments(instruction, events);
                let bank = Bank::of(self.source.functions[callee].result);
                let to = bank.map_or(0, |bank| self.destination(result, bank));
                self.out.emit_call(
                    Opcode::Call,
                    &[to, id(callee.index()), OUTGOING, OUTGOING],
                    bank,
                );
            }
            InstructionKind::CallClosure => {
                self.pass_arguments(instruction, events);
                let fields = [
                    self.destination(result, Bank::Value),
                    self.boxed(operands[0], events),
                    OUTGOING,
                    OUTGOING,
                ];
                self.out.emit(Opcode::CallClosure, &fields);
            }
            InstructionKind::MakeClosure(callee) => {
                let stored = |&(index, _): &(usize, _)| {
                    self.source
                        .operand_type(kind, index, operands.len())
                        .is_some_and(|ty| !ty.is_void())
                };
                let captures: Vec<_> = operands
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(stored)
                    .map(|each| each.1)
                    .collect();
                let [start, length] = self.list(&captures, events);
                self.produce(Opcode::MakeClosure, result, &[id(callee.index()), start, length]);
            }
            InstructionKind::NewRecord(structure) => {
                let [start, length] = self.list(operands, events);
                self.produce(Opcode::NewRecord, result, &[id(structure.index()), start, length]);
            }
            InstructionKind::NewCell(_) => self.unary(Opcode::NewCell, instruction, events, 0),
            InstructionKind::ReadCell(_) => self.unary(Opcode::ReadCell, instruction, events, 0),
            InstructionKind::IsRecord(structure) => {
                self.unary(Opcode::IsRecord, instruction, events, id(structure.index()))
            }
            InstructionKind::ReadField(_, index) => {
                let opcode = if self.function.ty(result).is_scalar() {
                    Opcode::ReadScalarField
                } else {
                    Opcode::ReadField
                };
                self.unary(opcode, instruction, events, index);
            }
            InstructionKind::WriteCell(_) => self.store(Opcode::WriteCell, instruction, events, 0),
            InstructionKind::WriteField(_, index) => {
                self.store(Opcode::WriteField, instruction, events, index)
            }
            InstructionKind::ReadGlobal(global) => {
                self.produce(Opcode::ReadGlobal, result, &[id(global.index())])
            }
            InstructionKind::WriteGlobal(global) => {
                let value = self.boxed(operands[0], events);
                self.out.emit(Opcode::WriteGlobal, &[id(global.index()), value]);
            }
            InstructionKind::CaughtError => self.produce(Opcode::CaughtError, result, &[]),
            InstructionKind::CheckDepth => self.out.emit(Opcode::CheckDepth, &[]),
        }
        // Writing the result has already let go of an operand that was in its register.
        let written = self.registers.of(result);
        let releases = events.releases.iter().copied();
        let releases: Vec<_> = releases
            .filter(|&value| value == result || self.registers.of(value) != written)
            .collect();
        self.release(releases);
    }

    fn primitive(&mut self, operation: Operation, instruction: &Instruction, events: &Events) {
        let Instruction { result, ref operands, .. } = *instruction;
        let sum = match (operation, &operands[..]) {
            (Operation::Step, _) => return self.out.emit(Opcode::Spend, &[]),
            (Operation::IntIncrement, &[value]) => Some((value, 1)),
            (Operation::IntAdd | Operation::SmallAdd, &[left, right]) => (self.immediate(right).map(|by| (left, by)))
                .or(self.immediate(left).map(|by| (right, by))),
            (Operation::IntSubtract | Operation::SmallSubtract, &[left, right]) => {
                self.immediate(right).and_then(i32::checked_neg).map(|by| (left, by))
            }
            _ => None,
        };
        if let Some((value, by)) = sum {
            let value = self.scalar(value);
            return self.produce(Opcode::AddImmediate, result, &[value, by as u32]);
        }
        let opcode = Opcode::of(operation);
        let mut fields = [0; 3];
        if is_listed(operation) {
            fields[..2].copy_from_slice(&self.list(operands, events));
        } else {
            for ((field, &kind), &value) in
                fields.iter_mut().zip(&opcode.fields()[1..]).zip(operands)
            {
                *field = if kind == Field::Scalar {
                    self.scalar(value)
                } else {
                    self.boxed(value, events)
                };
            }
        }
        self.produce(opcode, result, &fields);
    }

    fn unary(&mut self, opcode: Opcode, instruction: &Instruction, events: &Events, last: u32) {
        let operand = self.boxed(instruction.operands[0], events);
        self.produce(opcode, instruction.result, &[operand, last]);
    }

    fn store(&mut self, opcode: Opcode, instruction: &Instruction, events: &Events, last: u32) {
        let [holder, value] = [0, 1].map(|index| self.boxed(instruction.operands[index], events));
        self.out.emit(opcode, &[holder, value, last]);
    }

    /// Emits an instruction whose first field takes `result`, unboxing it if it is a scalar.
    fn produce(&mut self, opcode: Opcode, result: ValueId, operands: &[u32]) {
        let bank = opcode.fields()[0].bank();
        let mut fields = [bank.map_or(0, |bank| self.destination(result, bank)), 0, 0, 0];
        fields[1..=operands.len()].copy_from_slice(operands);
        self.out.emit(opcode, &fields);
        if let Some(Register { bank: Bank::Scalar, index }) = self.registers.of(result)
            && bank == Some(Bank::Value)
        {
            self.out.emit(Opcode::Unbox, &[index, fields[0]]);
        }
    }

    fn destination(&mut self, result: ValueId, bank: Bank) -> u32 {
        match self.registers.of(result) {
            Some(register) if register.bank == bank => register.index,
            _ => self.registers.scratch(bank),
        }
    }

    fn pass_arguments(&mut self, call: &Instruction, events: &Events) {
        for (value, register) in outgoing(self.source, call) {
            self.transfer(register, value, events);
        }
    }

    /// Puts the value into the register, boxing or unboxing it as the banks require.
    pub(super) fn transfer(&mut self, to: Register, value: ValueId, events: &Events) {
        let from = self.registers.of(value);
        match (to.bank, from, self.function.constant(value)) {
            _ if from == Some(to) => {}
            (Bank::Scalar, _, Some(constant)) => self.out.load_scalar(to.index, bits(constant)),
            (Bank::Scalar, Some(Register { bank: Bank::Scalar, index }), _) => {
                self.out.emit(Opcode::CopyScalar, &[to.index, index])
            }
            (Bank::Value, Some(Register { bank: Bank::Scalar, index }), _) => {
                let opcode = match self.function.ty(value) {
                    Type::BOOL => Opcode::BoxBool,
                    Type::INT => Opcode::BoxInt,
                    _ => Opcode::BoxFloat,
                };
                self.out.emit(opcode, &[to.index, index]);
            }
            (bank, ..) => {
                let from = self.boxed(value, events);
                self.out.emit(
                    if bank == Bank::Scalar { Opcode::Unbox } else { Opcode::Assign },
                    &[to.index, from],
                );
            }
        }
    }

    /// The value as a [`Field::Source`].
    pub(super) fn boxed(&mut self, value: ValueId, events: &Events) -> u32 {
        match self.registers.of(value) {
            None => self.constants.source(self.function.constant(value).unwrap_or(&Constant::Nil)),
            Some(Register { bank: Bank::Value, index }) if events.moves(value) => {
                index | source::MOVE
            }
            Some(Register { bank: Bank::Value, index }) => index,
            Some(_) => self.in_scratch(Bank::Value, value),
        }
    }

    /// The value as a [`Field::Scalar`].
    pub(super) fn scalar(&mut self, value: ValueId) -> u32 {
        let constant = self.function.constant(value).filter(|_| self.in_loop);
        let pinned = constant.and_then(|constant| self.registers.loop_constant(bits(constant)));
        let held = pinned.or(self.registers.of(value).map(|register| register.index));
        held.unwrap_or_else(|| self.in_scratch(Bank::Scalar, value))
    }

    pub(super) fn immediate(&self, value: ValueId) -> Option<i32> {
        if let Constant::Int(value) = self.function.constant(value)? {
            i32::try_from(*value).ok()
        } else {
            None
        }
    }

    fn in_scratch(&mut self, bank: Bank, value: ValueId) -> u32 {
        let index = self.registers.scratch(bank);
        self.transfer(Register { bank, index }, value, &Events::default());
        index
    }

    fn list(&mut self, values: &[ValueId], events: &Events) -> [u32; 2] {
        let sources: Vec<_> = values.iter().map(|&value| self.boxed(value, events)).collect();
        self.out.list(&sources)
    }

    pub(super) fn release(&mut self, values: impl IntoIterator<Item = ValueId>) {
        let mut registers: Vec<_> = values
            .into_iter()
            .filter_map(|value| self.registers.of(value))
            .map(|each| each.index)
            .collect();
        registers.sort_unstable();
        registers.dedup();
        registers.into_iter().for_each(|register| self.out.emit(Opcode::Release, &[register]));
    }
}
