//! Collects a function's instructions, and fills in what is known only at the end: the positions of
//! labels and the start of the argument area.

use super::registers::{Registers, UNCOUNTED};
use crate::{Bank, Field, Handler, Instruction, Opcode, Origin, Program, Span, source};
use cranelift_entity::EntityRef;
use foldhash::HashMap;
use howlframe_hfir::{BlockId, Constant, Site};
use std::ops::Range;
use std::sync::Arc;

/// The first labels are the blocks'.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(pub u32);

impl From<BlockId> for Label {
    fn from(block: BlockId) -> Self {
        Self(block.index() as u32)
    }
}

struct Pending {
    instruction: Instruction,
    site: Site,
    handler: Option<Label>,
    /// The bank of a [`Field::ToResult`].
    result: Option<Bank>,
}

pub(super) struct Assembler {
    code: Vec<Pending>,
    labels: Vec<u32>,
    lists: Vec<u32>,
    /// Each span, and where it starts in `code`.
    origins: Vec<(Origin, u32)>,
    /// These two go with each instruction emitted.
    pub site: Site,
    pub handler: Option<Label>,
}

impl Assembler {
    pub fn new(blocks: usize) -> Self {
        Self {
            code: Vec::new(),
            labels: vec![0; blocks],
            lists: Vec::new(),
            origins: Vec::new(),
            site: None,
            handler: None,
        }
    }

    pub fn emit(&mut self, opcode: Opcode, given: &[u32]) {
        self.emit_call(opcode, given, None);
    }

    pub fn emit_call(&mut self, opcode: Opcode, given: &[u32], result: Option<Bank>) {
        let mut fields = [0; 4];
        fields[..given.len()].copy_from_slice(given);
        self.code.push(Pending {
            instruction: Instruction { opcode, fields },
            site: self.site,
            handler: self.handler,
            result,
        });
    }

    /// What is emitted from here on is the code of `origin`.
    pub fn begin(&mut self, origin: Origin) {
        self.origins.push((origin, self.code.len() as u32));
    }

    pub fn load_scalar(&mut self, register: u32, (opcode, bits): (Opcode, u64)) {
        self.emit(opcode, &[register, bits as u32, (bits >> 32) as u32]);
    }

    /// The two fields that stand for a list of sources.
    pub fn list(&mut self, sources: &[u32]) -> [u32; 2] {
        self.lists.extend(sources);
        [(self.lists.len() - sources.len()) as u32, sources.len() as u32]
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.code.len() as u32;
    }

    /// Makes a jump to a step spend it. A counter's increment just before takes over the jump too;
    /// the jump stays, for the last turn and for whatever else leads to it.
    fn fuse_loops(&mut self) {
        for position in 0..self.code.len() {
            let Instruction { opcode, fields: [label, counter, end, _] } =
                self.code[position].instruction;
            let fused = match opcode {
                Opcode::JumpIfLess => Opcode::LoopIfLess,
                Opcode::JumpIfAtMost => Opcode::LoopIfAtMost,
                _ => continue,
            };
            if self.code[self.labels[label as usize] as usize].instruction.opcode != Opcode::Spend {
                continue;
            }
            self.code[position].instruction.opcode = fused;
            if let Some(Pending { instruction: before, .. }) = self.code[..position].last_mut()
                && let Instruction { opcode: Opcode::AddImmediate, fields: [to, from, by, _] } =
                    *before
                && fused == Opcode::LoopIfLess
                && [to, from] == [counter; 2]
            {
                *before =
                    Instruction { opcode: Opcode::AddAndLoop, fields: [label, counter, end, by] };
            }
        }
    }

    /// Appends the function to the program, behind the loading of its loop constants.
    pub fn finish(
        mut self,
        program: &mut Program,
        registers: &Registers,
    ) -> (Range<u32>, Vec<Span>) {
        self.fuse_loops();
        let body = std::mem::take(&mut self.code);
        self.handler = None;
        registers
            .loop_constants
            .iter()
            .for_each(|&(load, register)| self.load_scalar(register, load));
        let start = program.code.len() as u32;
        let first = start + self.code.len() as u32;
        let settle = |field: u32, bank: Bank| registers.settle(field, bank);
        for pending in self.code.iter().chain(&body) {
            let Instruction { opcode, mut fields } = pending.instruction;
            let position = program.code.len() as u32;
            for (kind, field) in opcode.fields().into_iter().zip(&mut fields) {
                if kind.is_result() && kind != Field::ToUncounted && *field & UNCOUNTED != 0 {
                    program.uncounted.push(position);
                }
                *field = match kind {
                    Field::Target | Field::StepTarget => first + self.labels[*field as usize],
                    Field::List | Field::Callee => program.lists.len() as u32 + *field,
                    Field::ToResult => pending.result.map_or(0, |bank| settle(*field, bank)),
                    _ => kind.bank().map_or(*field, |bank| settle(*field, bank)),
                };
            }
            if let Some(target) = pending.handler.map(|label| first + self.labels[label.0 as usize])
            {
                match program.handlers.last_mut() {
                    Some(last) if last.code.end == position && last.target == target => {
                        last.code.end += 1
                    }
                    _ => program.handlers.push(Handler { code: position..position + 1, target }),
                }
            }
            program.code.push(Instruction { opcode, fields });
            program.sites.push(pending.site.map(|place| place.index() as u32));
        }
        program.lists.extend(self.lists.iter().map(|&field| settle(field, Bank::Value)));

        let end = program.code.len() as u32;
        let ends = self.origins.iter().skip(1).map(|next| first + next.1).chain([end]);
        let spans = self.origins.iter().zip(ends);
        let spans = spans.map(|(&(origin, start), end)| Span { origin, code: first + start..end });
        let prologue = Span { origin: Origin::Prologue, code: start..first };
        (start..end, [prologue].into_iter().chain(spans).collect())
    }
}

/// The program's constants, each once, in the order of their first use.
#[derive(Default)]
pub(super) struct Constants {
    pool: Vec<Constant>,
    indexes: HashMap<Identity, u32>,
}

/// A constant's kind, bits and text. Unlike its value, that tells 0.0 from -0.0.
type Identity = (std::mem::Discriminant<Constant>, u64, Option<Arc<str>>);

impl Constants {
    /// The field that reads the constant.
    pub fn source(&mut self, constant: &Constant) -> u32 {
        let text = if let Constant::String(text) = constant { Some(text.clone()) } else { None };
        let key = (std::mem::discriminant(constant), load(constant).map_or(0, |load| load.1), text);
        let index = self.indexes.entry(key).or_insert_with(|| {
            self.pool.push(constant.clone());
            self.pool.len() as u32 - 1
        });
        source::CONSTANT | *index
    }

    pub fn into_pool(self) -> Vec<Constant> {
        self.pool
    }
}

/// The opcode that puts the constant into a scalar register, and its bits.
pub(super) fn load(constant: &Constant) -> Option<(Opcode, u64)> {
    match *constant {
        Constant::Bool(value) => Some((Opcode::LoadBool, value.into())),
        Constant::Int(value) => Some((Opcode::LoadInt, value as u64)),
        Constant::Float(value) => Some((Opcode::LoadFloat, value.to_bits())),
        Constant::Nil | Constant::String(_) => None,
    }
}
