//! The third stage: the plan of registers holds the source's values.
//!
//! 1. A value's home is in the bank of its type, inside the frame, and not among the scratch.
//!    Only a value that the very next instruction uses up may have none.
//! 2. The parameters are at home where a caller puts them.
//! 3. No two values that are live together share a home, and none is in a callee's way.
//! 4. The code of an edge leaves each argument in the home of its parameter.

use super::{Rejection, Rule, at, require};
use crate::{Bank, Draft, Field, Function, Origin, Program, Provenance, Register, Span, source};
use foldhash::HashMap;
use howlframe_hfir::{self as hfir, BlockId, InstructionKind, ValueId};

pub fn layout(source: &hfir::Program, draft: &Draft) -> Result<(), Rejection> {
    let counts = [draft.functions.len(), draft.program.functions.len()];
    require(counts == [source.functions.len(); 2], "a function has no provenance")?;
    let records = draft.functions.values().zip(&draft.program.functions);
    for (function, (record, compiled)) in source.functions.values().zip(records) {
        let holders = [compiled.scalars, compiled.values].map(|size| vec![None; size as usize]);
        let mut layout = Layout { function, record, holders, arguments: 0, unhoused: Vec::new() };
        layout.check_homes(compiled).map_err(at(compiled.code.start))?;
        for block in function.blocks.keys() {
            layout.check_block(block).map_err(at(compiled.code.start))?;
        }
        for span in &record.spans {
            layout.check_edge(&draft.program, span).map_err(at(span.code.start))?;
        }
    }
    Ok(())
}

struct Layout<'a> {
    function: &'a hfir::Function,
    record: &'a Provenance,
    /// For each register of each bank, the value that is live in it on the way up through a block.
    holders: [Vec<Option<ValueId>>; 2],
    /// How many of those are in the registers that calls use.
    arguments: usize,
    /// The live values that have no home.
    unhoused: Vec<ValueId>,
}

impl Layout<'_> {
    fn check_homes(&self, compiled: &Function) -> Rule {
        for value in self.function.values.keys() {
            let Some(Register { bank, index }) = self.record.home(value) else { continue };
            let fits = Some(bank) == Bank::of(self.function.ty(value))
                && index < compiled.size(bank)
                && !self.record.scratch[bank as usize].contains(&index);
            require(fits, "a value has a register that cannot hold it")?;
        }
        let mut next = [0; 2];
        for &parameter in self.function.parameters() {
            let Some(bank) = Bank::of(self.function.ty(parameter)) else { continue };
            let passed = Register { bank, index: next[bank as usize] };
            next[bank as usize] += 1;
            require(self.record.home(parameter) == Some(passed), "a parameter is out of place")?;
        }
        Ok(())
    }

    fn check_block(&mut self, id: BlockId) -> Rule {
        let (block, liveness) = (&self.function.blocks[id], &self.record.liveness);
        liveness.live_out(id).iter().try_for_each(|&value| self.occupy(value))?;
        require(self.unhoused.is_empty(), "a value has no register")?;
        block.terminator.uses().try_for_each(|value| self.occupy(value))?;
        for instruction in block.instructions.iter().rev() {
            self.unhoused.retain(|&value| value != instruction.result);
            require(self.unhoused.is_empty(), "a value has no register")?;
            self.define(instruction.result)?;
            let calls =
                matches!(instruction.kind, InstructionKind::Call(_) | InstructionKind::CallClosure);
            require(!calls || self.arguments == 0, "a call overwrites a live value")?;
            instruction.operands.iter().try_for_each(|&value| self.occupy(value))?;
        }
        // An edge writes all the parameters at once, used or not.
        block.parameters.iter().try_for_each(|&value| self.occupy(value))?;
        require(self.unhoused.is_empty(), "a value has no register")?;
        block
            .parameters
            .iter()
            .chain(liveness.live_in(id))
            .try_for_each(|&value| self.define(value))
    }

    /// From here up, the value is live.
    fn occupy(&mut self, value: ValueId) -> Rule {
        let Some(Register { bank, index }) = self.record.home(value) else {
            self.unhoused.extend(self.function.constant(value).is_none().then_some(value));
            return Ok(());
        };
        let holder = self.holders[bank as usize][index as usize].replace(value);
        let is_argument = index >= self.record.scratch[bank as usize].end;
        self.arguments += usize::from(holder.is_none() && is_argument);
        require(holder.is_none_or(|holder| holder == value), "two live values share a register")
    }

    /// The value is written here, so from here up its register is free.
    fn define(&mut self, value: ValueId) -> Rule {
        let Some(Register { bank, index }) = self.record.home(value) else { return Ok(()) };
        self.occupy(value)?;
        self.holders[bank as usize][index as usize] = None;
        self.arguments -= usize::from(index >= self.record.scratch[bank as usize].end);
        Ok(())
    }

    fn check_edge(&self, program: &Program, span: &Span) -> Rule {
        let Origin::Edge(block, index) = span.origin else { return Ok(()) };
        // For each register written so far, where its content was at the start, if anywhere.
        let mut origins = HashMap::<Register, Option<Register>>::default();
        for &instruction in span.of(program) {
            let (mut from, mut to) = (None, None);
            for (kind, field) in instruction.opcode.fields().into_iter().zip(instruction.fields) {
                let register =
                    kind.bank().map(|bank| Register { bank, index: field & source::INDEX });
                match kind {
                    Field::Scalar | Field::Owned if field & source::CONSTANT == 0 => {
                        from = register
                    }
                    Field::Released => to = register,
                    _ if kind.is_result() => to = register,
                    _ => {}
                }
            }
            let origin = from.and_then(|from| origins.get(&from).copied().unwrap_or(Some(from)));
            origins.extend(to.map(|to| (to, origin)));
        }
        for (to, value) in self.record.assignments(self.function, block, index) {
            let origin = origins.get(&to).copied().unwrap_or(Some(to));
            let is_never_made = self.function.ty(value) == hfir::Type::NEVER;
            let arrives = origin == self.record.home(value) || is_never_made;
            require(arrives, "an argument does not reach its parameter")?;
        }
        Ok(())
    }
}
