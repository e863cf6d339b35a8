//! The bytecode for blocks, branches and edges.

use super::Compiler;
use super::assembler::Label;
use crate::{Bank, Opcode, Origin, Register, source};
use cranelift_entity::EntityRef;
use foldhash::HashSet;
use howlframe_hfir::analysis::{Events, sequence_moves};
use howlframe_hfir::{BlockId, Edge, Instruction, InstructionKind, Terminator, ValueId};
use howlframe_operations::{Kinds, Operation};

/// A loop's header of up to this many instructions is repeated at the loop's end, to save a jump.
const MAX_REPEATED_HEADER: usize = 3;

/// What a branch tests.
#[derive(Clone, Copy)]
enum Test {
    Bool(ValueId),
    /// `left < right`, or with `or_equal` `left <= right`.
    Order {
        left: ValueId,
        right: ValueId,
        or_equal: bool,
        float: bool,
    },
    Equality {
        left: ValueId,
        right: ValueId,
        float: bool,
    },
    Kind(ValueId, Kinds),
    Record(ValueId, u32),
}

impl Compiler<'_> {
    pub(super) fn blocks(&mut self) {
        for id in self.function.blocks.keys() {
            self.out.place(id.into());
            self.out.handler = self.regions.handler_of(self.function, id).map(Label::from);
            self.block(id, BlockId::new(id.index() + 1));
        }
    }

    /// `next` is the block that the code runs into if it does not jump.
    fn block(&mut self, id: BlockId, next: BlockId) {
        let (block, plan) = (&self.function.blocks[id], self.ownership.block(id));
        self.out.begin(Origin::Block(id));
        self.in_loop = self.loops.around(id).next().is_some();
        self.release(plan.on_entry.iter().copied());
        let fused = self.fused_test(id);
        let mut instructions =
            &block.instructions[..block.instructions.len() - usize::from(fused.is_some())];
        let mut events = &plan.instructions[..];
        if let [check, step, rest @ ..] = instructions
            && (check.kind, step.kind)
                == (InstructionKind::CheckDepth, InstructionKind::Primitive(Operation::Step))
        {
            self.out.site = check.site;
            self.out.emit(Opcode::Enter, &[]);
            (instructions, events) = (rest, &events[2..]);
        }
        instructions
            .iter()
            .zip(events)
            .for_each(|(instruction, events)| self.instruction(instruction, events));

        self.registers.free_scratch();
        match block.terminator {
            Terminator::Jump(ref edge) if edge.target < id && self.is_repeatable(edge.target) => {
                self.cross(id, 0);
                self.block(edge.target, next);
            }
            Terminator::Jump(_) | Terminator::Leave(_) | Terminator::Guard(_) => {
                self.follow(id, 0, Some(next));
            }
            Terminator::Branch(condition, ref edges) => {
                self.branch(id, fused.unwrap_or(Test::Bool(condition)), edges, next);
            }
            Terminator::Return(value) => match Bank::of(self.function.result) {
                None => self.out.emit(Opcode::Return, &[]),
                Some(Bank::Scalar) => {
                    let result = self.scalar(value);
                    self.out.emit(Opcode::ReturnScalar, &[result]);
                }
                Some(Bank::Value) => {
                    let result = self.boxed(value, &Events::default());
                    let handed_over = if result & source::CONSTANT == 0 { source::MOVE } else { 0 };
                    self.out.emit(Opcode::ReturnValue, &[result | handed_over]);
                }
            },
            Terminator::Unreachable => self.out.emit(Opcode::Trap, &[]),
        }
    }

    fn is_repeatable(&self, header: BlockId) -> bool {
        let block = &self.function.blocks[header];
        block.instructions.len() <= MAX_REPEATED_HEADER
            && matches!(block.terminator, Terminator::Branch(..))
    }

    /// The block's last instruction as a test, if it is one and only the branch uses it.
    fn fused_test(&self, id: BlockId) -> Option<Test> {
        use Operation::*;
        let block = &self.function.blocks[id];
        let Instruction { result, kind, operands, .. } = block.instructions.last()?;
        let feeds_branch =
            matches!(block.terminator, Terminator::Branch(condition, _) if condition == *result);
        if !feeds_branch
            || self.uses[*result] != 1
            || !self.ownership.block(id).instructions.last()?.releases.is_empty()
        {
            return None;
        }
        let operation = match *kind {
            InstructionKind::IsRecord(structure) => {
                return Some(Test::Record(operands[0], structure.index() as u32));
            }
            InstructionKind::Primitive(IsNil) => return Some(Test::Kind(operands[0], Kinds::NIL)),
            InstructionKind::Primitive(operation) => operation,
            _ => return None,
        };
        let &[left, right] = &operands[..] else { return None };
        let float = operation.operand(0).kinds == Kinds::FLOAT;
        Some(match operation {
            HasKind => Test::Kind(left, Kinds::from_bits(self.immediate(right)?.into())),
            IntEqual | FloatEqual => Test::Equality { left, right, float },
            IntLess | FloatLess => Test::Order { left, right, or_equal: false, float },
            IntLessEqual | FloatLessEqual => Test::Order { left, right, or_equal: true, float },
            IntGreater | FloatGreater => {
                Test::Order { left: right, right: left, or_equal: false, float }
            }
            IntGreaterEqual | FloatGreaterEqual => {
                Test::Order { left: right, right: left, or_equal: true, float }
            }
            _ => return None,
        })
    }

    fn branch(&mut self, id: BlockId, test: Test, edges: &[Edge; 2], next: BlockId) {
        let events = &self.ownership.block(id).edges;
        let bare = [0, 1].map(|index| self.is_bare(&edges[index], &events[index]));
        // The edge that the test jumps along: a bare one, and if both are, not the one to `next`.
        let jumping = usize::from(bare[1] && (!bare[0] || edges[0].target == next));
        let other = 1 - jumping;
        if bare[jumping] {
            self.jump_if(test, jumping == 0, edges[jumping].target.into());
            self.follow(id, other, Some(next));
            self.out.begin(Origin::Edge(id, jumping));
        } else {
            let detour = self.out.new_label();
            self.jump_if(test, false, detour);
            self.follow(id, 0, None);
            self.out.place(detour);
            self.follow(id, 1, Some(next));
        }
    }

    /// Jumps if the test comes out as `wanted`. Floats are never NaN, so `not <` is `>=`.
    fn jump_if(&mut self, test: Test, wanted: bool, Label(target): Label) {
        let pick = |yes, no| if wanted { yes } else { no };
        let (opcode, first, second) = match test {
            Test::Bool(value) => (pick(Opcode::JumpIf, Opcode::JumpUnless), self.scalar(value), 0),
            Test::Kind(value, kinds) => {
                let kinds = if wanted { kinds } else { Kinds::ANY - kinds };
                (Opcode::JumpIfKind, self.boxed(value, &Events::default()), kinds.bits() as u32)
            }
            Test::Record(value, shape) => {
                let value = self.boxed(value, &Events::default());
                return self.out.emit(Opcode::JumpIfRecord, &[target, value, shape, wanted.into()]);
            }
            Test::Equality { left, right, float } => match self.immediate(right) {
                Some(right) => (
                    pick(Opcode::JumpIfEqualImmediate, Opcode::JumpIfUnequalImmediate),
                    self.scalar(left),
                    right as u32,
                ),
                None if float => (
                    pick(Opcode::JumpIfFloatEqual, Opcode::JumpIfFloatUnequal),
                    self.scalar(left),
                    self.scalar(right),
                ),
                None => (
                    pick(Opcode::JumpIfEqual, Opcode::JumpIfUnequal),
                    self.scalar(left),
                    self.scalar(right),
                ),
            },
            Test::Order { left, right, or_equal, float } if wanted => {
                self.order(left, right, or_equal, float)
            }
            Test::Order { left, right, or_equal, float } => {
                self.order(right, left, !or_equal, float)
            }
        };
        self.out.emit(opcode, &[target, first, second]);
    }

    fn order(
        &mut self,
        left: ValueId,
        right: ValueId,
        or_equal: bool,
        float: bool,
    ) -> (Opcode, u32, u32) {
        // In a loop a constant has a register, and the forms on registers can be fused with a step.
        if !self.in_loop {
            if let Some(bound) =
                self.immediate(right).and_then(|bound| bound.checked_add(or_equal.into()))
            {
                return (Opcode::JumpIfLessImmediate, self.scalar(left), bound as u32);
            } else if let Some(bound) =
                self.immediate(left).and_then(|bound| bound.checked_sub(or_equal.into()))
            {
                return (Opcode::JumpIfGreaterImmediate, self.scalar(right), bound as u32);
            }
        }
        let opcode = match (float, or_equal) {
            (false, false) => Opcode::JumpIfLess,
            (false, true) => Opcode::JumpIfAtMost,
            (true, false) => Opcode::JumpIfFloatLess,
            (true, true) => Opcode::JumpIfFloatAtMost,
        };
        (opcode, self.scalar(left), self.scalar(right))
    }

    /// Each argument of the edge, with the register that it has to end up in.
    fn assignments(&self, edge: &Edge) -> Vec<(Register, ValueId)> {
        let parameters = self.function.blocks[edge.target].parameters.iter();
        parameters
            .zip(&edge.arguments)
            .filter_map(|(&to, &from)| Some((self.registers.of(to)?, from)))
            .collect()
    }

    fn is_bare(&self, edge: &Edge, events: &Events) -> bool {
        events.releases.is_empty()
            && self.assignments(edge).iter().all(|&(to, from)| self.registers.of(from) == Some(to))
    }

    fn follow(&mut self, block: BlockId, index: usize, next: Option<BlockId>) {
        let target = self.cross(block, index);
        if next != Some(target) {
            self.out.emit(Opcode::Jump, &[Label::from(target).0]);
        }
    }

    /// Passes the arguments of the block's edge number `index`, performs its releases, and gives
    /// its target.
    fn cross(&mut self, block: BlockId, index: usize) -> BlockId {
        self.out.begin(Origin::Edge(block, index));
        let edge = &self.function.blocks[block].terminator.edges()[index];
        let events = &self.ownership.block(block).edges[index];
        let assignments = self.assignments(edge);
        let held = assignments
            .iter()
            .filter_map(|&(to, value)| Some((to, self.registers.of(value)?, value)));
        let moves: Vec<_> = held.clone().map(|(to, from, _)| (to, from)).collect();
        let mut ending: HashSet<_> =
            held.filter(|each| events.moves(each.2)).map(|each| each.1).collect();
        let sequence = sequence_moves(&moves, |Register { bank, .. }| {
            let spare = Register { bank, index: self.registers.scratch(bank) };
            ending.insert(spare);
            spare
        });
        for (to, from) in sequence {
            match to.bank {
                Bank::Scalar => self.out.emit(Opcode::CopyScalar, &[to.index, from.index]),
                Bank::Value if ending.contains(&from) => {
                    self.out.emit(Opcode::Assign, &[to.index, from.index | source::MOVE])
                }
                Bank::Value => self.out.emit(Opcode::Assign, &[to.index, from.index]),
            }
        }
        for &(to, value) in
            assignments.iter().filter(|each| self.function.constant(each.1).is_some())
        {
            self.transfer(to, value, events);
        }
        // A register that now holds a parameter has let go of its old value already.
        let written: HashSet<_> = assignments.iter().map(|each| Some(each.0)).collect();
        let releases = events.releases.iter().copied();
        let releases: Vec<_> =
            releases.filter(|&value| !written.contains(&self.registers.of(value))).collect();
        self.release(releases);
        edge.target
    }
}
