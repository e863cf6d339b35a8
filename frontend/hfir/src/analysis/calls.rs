//! Who can call whom. A call of a function value can reach every function value of its arity,
//! but for those that only a page is given.

use crate::{Function, FunctionId, InstructionKind, Program, ValueId};
use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::{HashMap, HashSet};

/// The nodes are the functions, and after them one node for each arity of function value.
pub struct CallGraph {
    functions: usize,
    arities: HashMap<usize, usize>,
    callees: Vec<Vec<usize>>,
    callers: Vec<Vec<usize>>,
}

impl CallGraph {
    pub fn new(program: &Program) -> Self {
        let functions = program.functions.len();
        let mut arities = HashMap::default();
        let mut values_of = |arity| {
            let next = functions + arities.len();
            *arities.entry(arity).or_insert(next)
        };
        let mut edges = Vec::new();
        for (id, function) in program.functions.iter() {
            let offered = only_offered(function);
            for instruction in function.instructions() {
                let count = instruction.operands.len();
                edges.push(match instruction.kind {
                    InstructionKind::Call(callee) => (id.index(), callee.index()),
                    InstructionKind::CallClosure => (id.index(), values_of(count - 1)),
                    InstructionKind::MakeClosure(_) if offered.contains(&instruction.result) => {
                        continue;
                    }
                    InstructionKind::MakeClosure(callee) => (
                        values_of(program.functions[callee].parameters().len() - count),
                        callee.index(),
                    ),
                    _ => continue,
                });
            }
        }
        let mut callees = vec![Vec::new(); functions + arities.len()];
        let mut callers = callees.clone();
        for (caller, callee) in edges {
            callees[caller].push(callee);
            callers[callee].push(caller);
        }
        Self { functions, arities, callees, callers }
    }

    /// The functions that a call of a value with `arity` arguments can run.
    pub fn values_of_arity(&self, arity: usize) -> impl Iterator<Item = FunctionId> {
        let callees = self.arities.get(&arity).into_iter().flat_map(|&node| &self.callees[node]);
        callees.map(|&node| FunctionId::new(node))
    }

    /// For each function, the greatest total `weight` of a chain of calls that starts with it, or
    /// `None` if it can reach a recursion.
    pub fn heaviest_chains(
        &self,
        weight: impl Fn(FunctionId) -> u64,
    ) -> PrimaryMap<FunctionId, Option<u64>> {
        let mut chains = vec![None; self.callees.len()];
        for node in self.bottom_up_nodes() {
            let below = self.callees[node].iter().filter_map(|&callee| chains[callee]).max();
            let own = if node < self.functions { weight(FunctionId::new(node)) } else { 0 };
            chains[node] = Some(own + below.unwrap_or(0));
        }
        chains.into_iter().take(self.functions).collect()
    }

    /// The functions that cannot reach a recursion, each after all that it calls.
    pub fn bottom_up(&self) -> impl Iterator<Item = FunctionId> {
        self.bottom_up_nodes()
            .into_iter()
            .filter(|&node| node < self.functions)
            .map(FunctionId::new)
    }

    fn bottom_up_nodes(&self) -> Vec<usize> {
        let mut waiting: Vec<_> = self.callees.iter().map(Vec::len).collect();
        let mut order: Vec<_> = (0..waiting.len()).filter(|&node| waiting[node] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            done += 1;
            for &caller in &self.callers[node] {
                waiting[caller] -= 1;
                order.extend((waiting[caller] == 0).then_some(caller));
            }
        }
        order
    }

    /// For each function, whether it is a `goal` or can call one.
    pub fn reaching(&self, goal: impl Fn(FunctionId) -> bool) -> PrimaryMap<FunctionId, bool> {
        let mut reaches = vec![false; self.callees.len()];
        let mut pending: Vec<_> =
            (0..self.functions).filter(|&node| goal(FunctionId::new(node))).collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reaches[node], true) {
                pending.extend(&self.callers[node]);
            }
        }
        reaches.into_iter().take(self.functions).collect()
    }
}

/// The values that the function offers to a page, and has no other use for.
pub fn only_offered(function: &Function) -> HashSet<ValueId> {
    let mut counts = HashMap::<_, isize>::default();
    for instruction in function.instructions() {
        if let InstructionKind::Primitive(operation) = instruction.kind
            && operation.offers_to_page()
            && let Some(&offered) = instruction.operands.last()
        {
            *counts.entry(offered).or_default() -= 1;
        }
    }
    if !counts.is_empty() {
        for value in function.blocks.values().flat_map(|block| block.uses()) {
            counts.entry(value).and_modify(|count| *count += 1);
        }
    }
    counts.into_iter().filter(|&(_, others)| others == 0).map(|(value, _)| value).collect()
}
