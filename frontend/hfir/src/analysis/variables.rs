//! Leaving SSA form: values that flow into each other and are never live together share a variable.

use super::Liveness;
use crate::{Function, InstructionKind, Representation, Type, ValueId, table};
use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);
entity_impl!(VariableId, "variable");

pub struct Variable {
    /// The type of one of its values. The host holds them all alike.
    pub ty: Type,
    pub name: Option<Arc<str>>,
    /// How many values share it.
    pub members: u32,
    /// From its first write to its last read, counted in block order.
    pub extent: Range<u32>,
}

/// The variables are in the order in which they are first written.
pub struct Variables {
    pub all: PrimaryMap<VariableId, Variable>,
    homes: PrimaryMap<ValueId, Option<VariableId>>,
}

impl Variables {
    /// `holder` is how the host holds a type. Only values that it holds alike can share a variable.
    pub fn new(
        function: &Function,
        liveness: &Liveness,
        holder: fn(Type) -> Representation,
    ) -> Self {
        let ranges = live_ranges(function, liveness);
        let mut classes = Classes {
            function,
            holder,
            ranges: &ranges,
            parents: function.values.keys().collect(),
            merged: table(function.values.len(), BTreeMap::new()),
        };
        // From the end, so that the edges that close loops get their way first.
        for block in function.blocks.values().rev() {
            for edge in block.terminator.edges() {
                let parameters = &function.blocks[edge.target].parameters;
                edge.arguments
                    .iter()
                    .zip(parameters)
                    .for_each(|(&from, &to)| classes.unite(from, to));
            }
        }
        for instruction in function.instructions() {
            let name = &function.values[instruction.result].name;
            let same = |&&operand: &&ValueId| {
                instruction.kind == InstructionKind::Cast
                    || name.is_some() && function.values[operand].name == *name
            };
            if let Some(&operand) = instruction.operands.iter().find(same) {
                classes.unite(operand, instruction.result);
            }
        }

        let mut all = PrimaryMap::<_, Variable>::new();
        let mut homes: PrimaryMap<ValueId, Option<_>> = table(function.values.len(), None);
        for value in function.blocks.values().flat_map(|block| block.definitions()) {
            let (Some(first), Some(last)) = (ranges[value].first(), ranges[value].last()) else {
                continue;
            };
            let home = *homes[classes.root(value)].get_or_insert_with(|| {
                all.push(Variable {
                    ty: function.ty(value),
                    name: None,
                    members: 0,
                    extent: first.clone(),
                })
            });
            homes[value] = Some(home);
            let variable = &mut all[home];
            variable.members += 1;
            variable.extent.end = variable.extent.end.max(last.end);
            variable.name = variable.name.take().or_else(|| function.values[value].name.clone());
        }
        Self { all, homes }
    }

    /// `None` for a constant.
    pub fn of(&self, value: ValueId) -> Option<VariableId> {
        self.homes[value]
    }
}

type Ranges = PrimaryMap<ValueId, SmallVec<[Range<u32>; 1]>>;

/// An instruction reads at one position and writes at the next, so its result may replace an
/// operand that it uses last.
fn live_ranges(function: &Function, liveness: &Liveness) -> Ranges {
    let mut ranges: Ranges = table(function.values.len(), SmallVec::new());
    let mut position = 0;
    let reach = |ranges: &mut Ranges, value: ValueId, end: u32| {
        ranges[value].last_mut().into_iter().for_each(|range| range.end = end);
    };
    let open = |ranges: &mut Ranges, value: ValueId, start: u32| match ranges[value].last_mut() {
        Some(last) if last.end == start => last.end += 1,
        _ if function.constant(value).is_none() => ranges[value].push(start..start + 1),
        _ => {}
    };
    for (id, block) in function.blocks.iter() {
        let entering = liveness.live_in(id).iter().chain(&block.parameters);
        entering.for_each(|&value| open(&mut ranges, value, position));
        position += 1;
        for instruction in &block.instructions {
            instruction.operands.iter().for_each(|&value| reach(&mut ranges, value, position + 1));
            open(&mut ranges, instruction.result, position + 1);
            position += 2;
        }
        position += 1;
        let leaving = block.terminator.uses().chain(liveness.live_out(id).iter().copied());
        leaving.for_each(|value| reach(&mut ranges, value, position));
    }
    ranges
}

/// Union-find over values. The root of a class of several holds the ranges of all, by their start.
struct Classes<'a> {
    function: &'a Function,
    holder: fn(Type) -> Representation,
    ranges: &'a Ranges,
    parents: PrimaryMap<ValueId, ValueId>,
    merged: PrimaryMap<ValueId, BTreeMap<u32, u32>>,
}

impl Classes<'_> {
    fn root(&mut self, mut value: ValueId) -> ValueId {
        while self.parents[value] != value {
            self.parents[value] = self.parents[self.parents[value]];
            value = self.parents[value];
        }
        value
    }

    fn unite(&mut self, left: ValueId, right: ValueId) {
        let mut roots = [self.root(left), self.root(right)];
        let [left, right] = roots.map(|root| (self.holder)(self.function.ty(root)));
        if roots[0] == roots[1]
            || left != right
            || roots.iter().any(|&root| self.ranges[root].is_empty())
        {
            return;
        }
        for root in roots {
            if self.merged[root].is_empty() {
                self.merged[root]
                    .extend(self.ranges[root].iter().map(|range| (range.start, range.end)));
            }
        }
        roots.sort_by_key(|&root| self.merged[root].len());
        let [small, large] = roots;
        let overlaps = self.merged[small].iter().any(|(start, &end)| {
            self.merged[large]
                .range(..end)
                .next_back()
                .is_some_and(|(_, other_end)| other_end > start)
        });
        if !overlaps {
            let moved = std::mem::take(&mut self.merged[small]);
            self.merged[large].extend(moved);
            self.parents[small] = large;
        }
    }
}
