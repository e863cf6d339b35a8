//! The bytecode for each HFIR instruction.

use super::Compiler;
use super::assembler::load;
use super::registers::{OUTGOING, UNCOUNTED, outgoing};
use crate::{Bank, Field, Holds, Opcode, Register, is_listed, source};
use cranelift_entity::EntityRef;
use howlframe_hfir::analysis::Events;
use howlframe_hfir::{Constant, Instruction, InstructionKind, ValueId};
use howlframe_operations::Operation;

const BOX: [Opcode; 3] = [Opcode::BoxBool, Opcode::BoxInt, Opcode::BoxFloat];
const UNBOX: [Opcode; 3] = [Opcode::UnboxBool, Opcode::UnboxInt, Opcode::UnboxFloat];

impl Compiler<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction, events: &Events) {
        let Instruction { result, kind, ref operands, site } = *instruction;
        self.out.site = site;
        self.registers.free_scratch();
        let id = |index: usize| index as u32;
        match kind {
            InstructionKind::Primitive(operation) => self.primitive(operation, instruction, events),
            InstructionKind::Cast => match self.registers.of(result) {
                Some(to) => self.cast(to, result, operands[0], events),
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
                let callee = [self.boxed(operands[0], events), id(operands.len() - 1)];
                let [callee, _] = self.out.list(&callee);
                self.produce(Opcode::CallClosure, result, &[callee, OUTGOING, OUTGOING]);
            }
            // The VM has no page to call it. As a value it would need the checks of one that can recur.
            InstructionKind::MakeClosure(_)
                if operands.is_empty() && self.offered.contains(&result) =>
            {
                let nil = self.constants.source(&Constant::Nil);
                self.produce(Opcode::Assign, result, &[nil]);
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
                let unboxed = [Opcode::ReadBoolField, Opcode::ReadIntField, Opcode::ReadFloatField];
                let opcode = self.by_type(result, unboxed).unwrap_or(Opcode::ReadField);
                self.unary(opcode, instruction, events, index);
            }
            InstructionKind::WriteCell(_) => self.store(Opcode::WriteCell, instruction, events, 0),
            InstructionKind::WriteField(_, index) => {
                let unboxed = [Opcode::WriteField, Opcode::WriteIntField, Opcode::WriteFloatField];
                let opcode = self.by_type(operands[1], unboxed).unwrap_or(Opcode::WriteField);
                self.store(opcode, instruction, events, index)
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
            (Operation::IntAdd | Operation::SmallAdd, &[left, right]) => {
                (self.immediate(right).map(|by| (left, by)))
                    .or(self.immediate(left).map(|by| (right, by)))
            }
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
                *field = self.operand(kind, value, events);
            }
        }
        self.produce(opcode, result, &fields);
    }

    fn unary(&mut self, opcode: Opcode, instruction: &Instruction, events: &Events, last: u32) {
        let operand = self.boxed(instruction.operands[0], events);
        self.produce(opcode, instruction.result, &[operand, last]);
    }

    fn store(&mut self, opcode: Opcode, instruction: &Instruction, events: &Events, last: u32) {
        let [holder, value] = [0, 1]
            .map(|index| self.operand(opcode.fields()[index], instruction.operands[index], events));
        self.out.emit(opcode, &[holder, value, last]);
    }

    /// Emits an instruction whose first field takes `result`, unboxing it if it is a scalar.
    fn produce(&mut self, opcode: Opcode, result: ValueId, operands: &[u32]) {
        let bank = opcode.fields()[0].bank();
        let mut fields = [bank.map_or(0, |bank| self.destination(result, bank)), 0, 0, 0];
        fields[1..=operands.len()].copy_from_slice(operands);
        self.out.emit(opcode, &fields);
        if let Some((to, unbox)) = self.registers.of(result).zip(self.by_type(result, UNBOX))
            && bank == Some(Bank::Value)
        {
            self.out.emit(unbox, &[to.index, fields[0]]);
        }
    }

    /// The field for a result that an instruction gives in `bank`.
    fn destination(&mut self, result: ValueId, bank: Bank) -> u32 {
        let is_uncounted = bank == Bank::Value && !self.function.ty(result).is_counted();
        let home = self.registers.of(result).filter(|home| home.bank == bank);
        let index = home.map_or_else(|| self.registers.scratch(bank), |home| home.index);
        index | if is_uncounted { UNCOUNTED } else { 0 }
    }

    /// The choice for a bool, an int or a float, if the value is one.
    fn by_type(&self, value: ValueId, [bool, int, float]: [Opcode; 3]) -> Option<Opcode> {
        match Holds::of(self.function.ty(value))? {
            Holds::Bool => Some(bool),
            Holds::Int => Some(int),
            Holds::Float => Some(float),
            Holds::Uncounted | Holds::Counted => None,
        }
    }

    fn cast(&mut self, to: Register, result: ValueId, operand: ValueId, events: &Events) {
        let (from, wanted) = (self.function.ty(operand), self.function.ty(result));
        if from.is_scalar() || wanted.is_counted() {
            return self.transfer(to, operand, events);
        }
        // Also in place, where it tells the verifier that the register needs no release any more.
        let opcode = self.by_type(result, UNBOX).unwrap_or(Opcode::Assign);
        let fields = [self.destination(result, to.bank), self.boxed(operand, events)];
        self.out.emit(opcode, &fields);
    }

    fn pass_arguments(&mut self, call: &Instruction, events: &Events) {
        for (value, register) in outgoing(self.source, call, [OUTGOING; 2]) {
            self.transfer(register, value, events);
        }
    }

    /// Puts the value into the register, boxing it if the banks require that.
    pub(super) fn transfer(&mut self, to: Register, value: ValueId, events: &Events) {
        let from = self.registers.of(value);
        match (to.bank, from, self.by_type(value, BOX)) {
            _ if from == Some(to) => {}
            (Bank::Scalar, Some(from), _) => {
                self.out.emit(Opcode::CopyScalar, &[to.index, from.index])
            }
            (Bank::Scalar, None, _) => match self.function.constant(value).and_then(load) {
                Some(load) => self.out.load_scalar(to.index, load),
                // Only a value that is never made can stand for a scalar without being one.
                None => self.out.emit(Opcode::Trap, &[]),
            },
            (Bank::Value, Some(from), Some(opcode)) => {
                self.out.emit(opcode, &[to.index, from.index])
            }
            (Bank::Value, ..) => {
                let from = self.boxed(value, events);
                self.out.emit(Opcode::Assign, &[to.index, from]);
            }
        }
    }

    fn operand(&mut self, kind: Field, value: ValueId, events: &Events) -> u32 {
        if kind.bank() == Some(Bank::Scalar) {
            self.scalar(value)
        } else {
            self.boxed(value, events)
        }
    }

    /// The value as a field that reads a value.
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

    /// The value in a scalar register.
    pub(super) fn scalar(&mut self, value: ValueId) -> u32 {
        let constant = self.function.constant(value).filter(|_| self.in_loop);
        let pinned = constant.and_then(|constant| self.registers.loop_constant(constant));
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
