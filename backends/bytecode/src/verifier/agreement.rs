//! The second stage: the code does with references what the ownership analysis decided.
//!
//! 1. The spans of the provenance table cover a function's code, with nothing left over.
//! 2. Every block has a span, each followed by one for each edge, and the edge leads to its target.
//! 3. A span's code has the events of its block or edge: the same kinds, operands, count and order.
//!
//! The events of the code are read from the opcodes' declarations, so a fused instruction has those
//! of its parts. Two events need no code: a move to where the value already is, and the release of
//! a register that is being written. The moves of an edge happen at once, so they have no order.

use super::{Rejection, Rule, at, require};
use crate::compile::outgoing;
use crate::{Bank, Draft, Field, Mark, Origin, Program, Provenance, Register, Span, source};
use howlframe_hfir::analysis::Events;
use howlframe_hfir::{self as hfir, BlockId, Instruction, InstructionKind, Terminator, ValueId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Retain(u32),
    Move(u32),
    Release(u32),
}

pub fn agreement(source: &hfir::Program, draft: &Draft) -> Result<(), Rejection> {
    let counts = [draft.functions.len(), draft.program.functions.len()];
    require(counts == [source.functions.len(); 2], "a function has no provenance")?;
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    let records = draft.functions.values().zip(&draft.program.functions);
    for (function, (record, compiled)) in source.functions.values().zip(records) {
        let agreement = Agreement { source, function, record, program: &draft.program };
        let mut end = compiled.code.start;
        for Span { code, .. } in &record.spans {
            let next = code.start == end && code.start <= code.end;
            require(next, "some code is claimed by no span, or by two").map_err(at(end))?;
            end = code.end;
        }
        require(end == compiled.code.end, "some code is claimed by no span, or by two")
            .map_err(at(end))?;
        agreement.check_graph()?;
        for span in &record.spans {
            agreement.check_events(span, &mut expected, &mut found).map_err(at(span.code.start))?;
        }
    }
    Ok(())
}

struct Agreement<'a> {
    source: &'a hfir::Program,
    function: &'a hfir::Function,
    record: &'a Provenance,
    program: &'a Program,
}

impl Agreement<'_> {
    fn check_graph(&self) -> Result<(), Rejection> {
        let spans = &self.record.spans;
        let start = |span: &Span| match span.origin {
            Origin::Block(block) => Some((block, span.code.start)),
            _ => None,
        };
        let mut starts: Vec<_> = spans.iter().filter_map(start).collect();
        starts.sort_unstable();
        let blocks = starts.chunk_by(|left, right| left.0 == right.0).map(|copies| copies[0].0);
        require(blocks.eq(self.function.blocks.keys()), "a block has no span")?;

        for group in spans.chunk_by(|_, next| matches!(next.origin, Origin::Edge(..))) {
            let arrives = |block, position| starts.binary_search(&(block, position)).is_ok();
            self.check_edges(&group[0], &group[1..], arrives).map_err(at(group[0].code.start))?;
        }
        Ok(())
    }

    fn check_edges(
        &self,
        head: &Span,
        spans: &[Span],
        arrives: impl Fn(BlockId, u32) -> bool,
    ) -> Rule {
        let Origin::Block(block) = head.origin else {
            let opens = head.origin == Origin::Prologue && spans.is_empty();
            let opens = opens && arrives(hfir::Function::ENTRY, head.code.end);
            return require(opens, "a span belongs to no block");
        };
        let edges = match &self.function.blocks[block].terminator {
            Terminator::Guard(edges) => &edges[..1],
            other => other.edges(),
        };
        require(spans.len() == edges.len(), "an edge has no span, or two")?;
        let before = |end: u32| self.program.code.get(end.checked_sub(1)? as usize);
        for (index, edge) in edges.iter().enumerate() {
            let order = spans.iter().position(|span| span.origin == Origin::Edge(block, index));
            let order = order.ok_or("an edge has no span, or two")?;
            let span = &spans[order];
            let entered = match order {
                0 => Some(span.code.start),
                _ => before(head.code.end).and_then(|test| test.target()),
            };
            let left = match span.of(self.program).last() {
                None => entered,
                Some(_) if entered != Some(span.code.start) => None,
                Some(last) if last.opcode.is(Mark::Last) => last.target().or(Some(span.code.end)),
                Some(_) => Some(span.code.end),
            };
            let right = left.is_some_and(|position| arrives(edge.target, position));
            require(right, "an edge does not lead to its block")?;
        }
        Ok(())
    }

    fn check_events(&self, span: &Span, expected: &mut Vec<Event>, found: &mut Vec<Event>) -> Rule {
        expected.clear();
        found.clear();
        self.decode(span, found);
        match span.origin {
            Origin::Prologue => {}
            Origin::Block(block) => self.block(block, expected),
            Origin::Edge(block, index) => {
                self.edge(block, index, expected);
                let moves = found.iter().take_while(|it| !matches!(it, Event::Release(_))).count();
                found[..moves].sort_unstable();
            }
        }
        require(expected == found, "the ownership events are not those of the source")
    }

    /// Reading a scratch register is no event: it holds a box, or a value on its way round a cycle.
    fn decode(&self, span: &Span, events: &mut Vec<Event>) {
        for &instruction in span.of(self.program) {
            let same = instruction.get(Field::ToSame);
            let Ok(()) = self.program.try_each_operand(instruction, |kind, field| {
                let index = field & source::INDEX;
                let is_home = field & source::CONSTANT == 0
                    && !self.record.scratch[Bank::Value as usize].contains(&index);
                match kind {
                    Field::Released => events.push(Event::Release(field)),
                    Field::Owned if !is_home || same == Some(index) => {}
                    Field::Owned if field == index => events.push(Event::Retain(index)),
                    Field::Owned => events.push(Event::Move(index)),
                    _ => {}
                }
                Ok::<(), std::convert::Infallible>(())
            });
        }
    }

    fn block(&self, id: BlockId, out: &mut Vec<Event>) {
        let (block, plan) = (&self.function.blocks[id], self.record.ownership.block(id));
        self.releases(plan.on_entry.iter().copied(), out);
        for (instruction, events) in block.instructions.iter().zip(&plan.instructions) {
            self.instruction(instruction, events, out);
        }
        if let Terminator::Return(value) = block.terminator {
            out.extend(self.register(value).map(Event::Move));
        }
    }

    fn instruction(&self, instruction: &Instruction, events: &Events, out: &mut Vec<Event>) {
        let Instruction { result, kind, ref operands, .. } = *instruction;
        let written = self.record.home(result);
        match kind {
            InstructionKind::Call(_) | InstructionKind::CallClosure => {
                let bases = self.record.scratch.each_ref().map(|scratch| scratch.end);
                for (value, to) in outgoing(self.source, instruction, bases) {
                    out.extend(self.handover(value, Some(to), events));
                }
            }
            InstructionKind::Cast if written.is_none() => {
                self.releases(operands.iter().copied().filter(|&it| events.moves(it)), out);
            }
            InstructionKind::Cast => out.extend(self.handover(operands[0], written, events)),
            _ => {
                let kept = operands.iter().enumerate().filter(|(index, _)| kind.consumes(*index));
                out.extend(kept.filter_map(|(_, &value)| self.handover(value, None, events)));
            }
        }
        let releases = events.releases.iter().copied();
        self.releases(releases.filter(|&it| it == result || self.record.home(it) != written), out);
    }

    fn edge(&self, block: BlockId, index: usize, out: &mut Vec<Event>) {
        let events = &self.record.ownership.block(block).edges[index];
        let mut written = Vec::new();
        for (to, value) in self.record.assignments(self.function, block, index) {
            out.extend(self.handover(value, Some(to), events));
            written.extend((to.bank == Bank::Value).then_some(to.index));
        }
        out.sort_unstable();
        written.sort_unstable();
        let is_kept = |&value: &ValueId| {
            self.register(value).is_some_and(|index| written.binary_search(&index).is_err())
        };
        self.releases(events.releases.iter().copied().filter(is_kept), out);
    }

    /// The event of keeping `value`, in the register `to` if it is kept in one.
    fn handover(&self, value: ValueId, to: Option<Register>, events: &Events) -> Option<Event> {
        let index = self.register(value).filter(|_| self.record.home(value) != to)?;
        Some(if events.moves(value) { Event::Move(index) } else { Event::Retain(index) })
    }

    /// In the order of their registers, each once: in a handler, several values can share one.
    fn releases(&self, values: impl Iterator<Item = ValueId>, out: &mut Vec<Event>) {
        let mut registers: Vec<_> = values.filter_map(|value| self.register(value)).collect();
        registers.sort_unstable();
        registers.dedup();
        out.extend(registers.into_iter().map(Event::Release));
    }

    fn register(&self, value: ValueId) -> Option<u32> {
        self.record.home(value).filter(|home| home.bank == Bank::Value).map(|home| home.index)
    }
}
