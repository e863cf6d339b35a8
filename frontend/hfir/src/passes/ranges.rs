//! Bounds each int, and drops the overflow checks and the comparisons that the bounds decide.

use super::interval::{self, Interval};
use super::simplify::simplify;
use crate::analysis::{Dominators, Predecessors, predecessors};
use crate::{
    BlockId, Constant, Function, FunctionId, Instruction, InstructionKind, Program, Terminator,
    Type, ValueId, table,
};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_operations::Operation;
use smallvec::SmallVec;

/// A function whose bounds have not settled by then keeps its checks.
const MAX_ROUNDS: usize = 16;
/// Only this many comparisons of one value are remembered.
const MAX_BOUNDS: usize = 12;

/// Callers go first, so that a function outside any recursion knows the bounds of its arguments.
pub(super) fn bound_ints(program: &mut Program) {
    let mut waiting: PrimaryMap<FunctionId, u32> = table(program.functions.len(), 0);
    for instruction in program.functions.values().flat_map(Function::instructions) {
        // The wait for a function value's callers never ends.
        if let InstructionKind::Call(callee) | InstructionKind::MakeClosure(callee) =
            instruction.kind
        {
            waiting[callee] += 1;
        }
    }
    let unknown = |function: &Function| vec![Interval::EMPTY; function.parameters().len()];
    let mut arguments: PrimaryMap<FunctionId, Option<Vec<_>>> =
        program.functions.values().map(|each| Some(unknown(each))).collect();
    let mut ready: Vec<_> = program.functions.keys().rev().collect();
    while let Some(id) = ready.pop() {
        let Some(given) = arguments[id].take() else { continue };
        let function = &mut program.functions[id];
        let mut ranges = Ranges::new(function, Some(&given[..]).filter(|_| waiting[id] == 0));
        for (block, instruction) in function
            .blocks
            .iter()
            .flat_map(|(id, block)| block.instructions.iter().map(move |each| (id, each)))
        {
            if let InstructionKind::Call(callee) = instruction.kind
                && let Some(known) = &mut arguments[callee]
            {
                known
                    .iter_mut()
                    .zip(&instruction.operands)
                    .for_each(|(all, &value)| *all = all.hull(ranges.at(value, block)));
                waiting[callee] -= 1;
                ready.extend((waiting[callee] == 0).then_some(callee));
            }
        }
        ranges.rewrite(function);
    }
}

/// In the blocks that `block` dominates, a value is at most `other + offset`, or at least that.
struct Bound {
    block: BlockId,
    other: ValueId,
    offset: i128,
    is_upper: bool,
}

struct Ranges {
    intervals: PrimaryMap<ValueId, Interval>,
    bounds: HashMap<ValueId, SmallVec<[Bound; 2]>>,
    dominators: Dominators,
}

/// A comparison as `left + gap <= right`.
fn ordering(instruction: &Instruction) -> Option<(ValueId, i128, ValueId)> {
    let (InstructionKind::Primitive(operation), &[left, right]) =
        (instruction.kind, &instruction.operands[..])
    else {
        return None;
    };
    match operation {
        Operation::IntLess => Some((left, 1, right)),
        Operation::IntLessEqual => Some((left, 0, right)),
        Operation::IntGreater => Some((right, 1, left)),
        Operation::IntGreaterEqual => Some((right, 0, left)),
        _ => None,
    }
}

impl Ranges {
    fn new(function: &Function, arguments: Option<&[Interval]>) -> Self {
        let predecessors = predecessors(function);
        let start = |value, otherwise| match function.constant(value) {
            Some(&Constant::Int(int)) => Interval::new(int.into(), int.into()),
            _ if function.ty(value) == Type::INT => otherwise,
            _ => Interval::FULL,
        };
        let intervals = function.values.keys().map(|value| start(value, Interval::EMPTY)).collect();
        let mut ranges = Self {
            intervals,
            bounds: HashMap::default(),
            dominators: Dominators::new(&predecessors),
        };
        for (index, &parameter) in function.parameters().iter().enumerate() {
            ranges.intervals[parameter] =
                start(parameter, arguments.map_or(Interval::FULL, |given| given[index]));
        }
        ranges.collect_bounds(function, &predecessors);
        if !(0..MAX_ROUNDS).any(|_| !ranges.round(function)) {
            ranges.intervals =
                function.values.keys().map(|value| start(value, Interval::FULL)).collect();
        }
        ranges
    }

    fn collect_bounds(&mut self, function: &Function, predecessors: &Predecessors) {
        for block in function.blocks.values() {
            let Terminator::Branch(condition, [yes, no]) = &block.terminator else { continue };
            let last = block.instructions.last().filter(|last| last.result == *condition);
            let Some((left, gap, right)) = last.and_then(ordering) else { continue };
            for (block, low, gap, high) in
                [(yes.target, left, gap, right), (no.target, right, 1 - gap, left)]
            {
                for (value, other, offset, is_upper) in
                    [(low, high, -gap, true), (high, low, gap, false)]
                {
                    let known = self.bounds.entry(value).or_default();
                    if predecessors[block].len() == 1 && known.len() < MAX_BOUNDS {
                        known.push(Bound { block, other, offset, is_upper });
                    }
                }
            }
        }
    }

    fn bounds_at(&self, value: ValueId, block: BlockId) -> impl Iterator<Item = &Bound> {
        self.bounds
            .get(&value)
            .into_iter()
            .flatten()
            .filter(move |bound| self.dominators.dominates(bound.block, block))
    }

    fn at(&self, value: ValueId, block: BlockId) -> Interval {
        self.bounds_at(value, block).fold(self.intervals[value], |interval, bound| {
            let other = self.intervals[bound.other];
            interval.within(match bound.is_upper {
                true => Interval::new(Interval::FULL.low, other.high + bound.offset),
                false => Interval::new(other.low + bound.offset, Interval::FULL.high),
            })
        })
    }

    fn operands(&self, instruction: &Instruction, block: BlockId) -> [Interval; 2] {
        [0, 1].map(|index| {
            instruction.operands.get(index).map_or(Interval::FULL, |&value| self.at(value, block))
        })
    }

    /// One pass over the blocks. Gives whether a loop's header learnt something new.
    fn round(&mut self, function: &Function) -> bool {
        let mut changed = false;
        for (id, block) in function.blocks.iter() {
            for instruction in
                block.instructions.iter().filter(|each| function.ty(each.result) == Type::INT)
            {
                let [left, right] = self.operands(instruction, id);
                self.intervals[instruction.result] = match instruction.kind {
                    InstructionKind::Primitive(operation) => {
                        interval::result(operation, left, right).within(Interval::FULL)
                    }
                    InstructionKind::Cast => left,
                    _ => Interval::FULL,
                };
            }
            for edge in block.terminator.edges() {
                for (&argument, &parameter) in
                    edge.arguments.iter().zip(&function.blocks[edge.target].parameters)
                {
                    let before = self.intervals[parameter];
                    let grown = before.hull(self.at(argument, id));
                    let goes_back = edge.target <= id && grown != before;
                    self.intervals[parameter] =
                        if goes_back { before.widened(grown) } else { grown };
                    changed |= goes_back;
                }
            }
        }
        changed
    }

    fn decide(&self, instruction: &Instruction, block: BlockId) -> Option<bool> {
        let (left, gap, right) = ordering(instruction)?;
        let (low, high) = (self.at(left, block), self.at(right, block));
        let repeats = self
            .bounds_at(left, block)
            .any(|bound| bound.is_upper && bound.other == right && bound.offset <= -gap);
        (repeats || low.high + gap <= high.low)
            .then_some(true)
            .or((low.low + gap > high.high).then_some(false))
    }

    fn rewrite(&mut self, function: &mut Function) {
        let mut decided = HashMap::default();
        for id in function.blocks.keys() {
            let mut instructions = std::mem::take(&mut function.blocks[id].instructions);
            for instruction in &mut instructions {
                let InstructionKind::Primitive(operation) = instruction.kind else { continue };
                let [left, right] = self.operands(instruction, id);
                if let Some(truth) = self.decide(instruction, id) {
                    decided
                        .insert(instruction.result, function.new_constant(Constant::Bool(truth)));
                } else if let Some(small) = interval::unchecked(operation, left, right) {
                    instruction.kind = InstructionKind::Primitive(small);
                } else if operation == Operation::IntIncrement
                    && interval::unchecked(Operation::IntAdd, left, Interval::new(1, 1)).is_some()
                {
                    instruction.kind = InstructionKind::Primitive(Operation::SmallAdd);
                    instruction.operands.push(function.new_constant(Constant::Int(1)));
                }
            }
            function.blocks[id].instructions = instructions;
        }
        function.blocks.values_mut().for_each(|block| {
            block.replace_uses(|value| decided.get(&value).copied().unwrap_or(value))
        });
        simplify(function);
    }
}
