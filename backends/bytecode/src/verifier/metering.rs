//! No run escapes the limits on steps and on call depth.
//!
//! 1. Every cycle in a function, one through a handler too, spends a step.
//! 2. Every cycle of calls checks the depth, and spends a step, on the way to the next call.
//! 3. The calls that need no step cannot multiply: together they do a bounded amount of work.
//!
//! A call of a function value can reach every function value of its arity, which the VM checks.

use super::{Rejection, at};
use crate::{Field, Mark, Program};
use foldhash::HashMap;

/// The bound of rule 3, in instructions and listed operands: so many, and so many for each one that
/// the program has.
const BASE_WORK: u64 = 1 << 24;
const WORK_PER_INSTRUCTION: u64 = 1024;

pub(super) fn check(program: &Program) -> Result<(), Rejection> {
    let next = |position: usize| program.successors(position as u32).map(|next| next as usize);
    let unpaid = |position: usize| {
        let spends = program.code[position].opcode.is(Mark::Spends);
        next(position).filter(move |_| !spends)
    };
    // Every cycle has an edge that leads backwards.
    let jumps = (0..).zip(&program.code).filter_map(|(from, it)| Some((it.target()?, from)));
    let errors = program.handlers.iter().map(|handler| (handler.target, handler.code.end));
    let heads = jumps.chain(errors).filter(|(to, from)| to <= from).map(|(to, _)| to as usize);
    let ordered = bottom_up(program.code.len(), heads, unpaid);
    ordered.map_err(|position| at(position as u32)("a loop spends no step"))?;

    Calls::before(Mark::ChecksDepth, program).heaviest("a recursion has no depth check")?;
    let heaviest = Calls::before(Mark::Spends, program).heaviest("a recursion spends no step")?;
    let size = (program.code.len() + program.lists.len()) as u64;
    let bounded = heaviest <= BASE_WORK + WORK_PER_INSTRUCTION * size;
    Ok(super::require(bounded, "too much is done between two steps")?)
}

/// What the `roots` reach among the nodes `0..count`, each after all that it leads to, or else a
/// node on a cycle.
fn bottom_up<Next: Iterator<Item = usize>>(
    count: usize,
    roots: impl Iterator<Item = usize>,
    next: impl Fn(usize) -> Next,
) -> Result<Vec<usize>, usize> {
    let (mut entered, mut left) = (vec![false; count], vec![false; count]);
    let (mut order, mut pending) = (Vec::new(), Vec::new());
    pending.extend(roots.map(|root| (root, false)));
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            left[node] = true;
            order.push(node);
        } else if !std::mem::replace(&mut entered[node], true) {
            pending.push((node, true));
            next(node).for_each(|next| pending.push((next, false)));
        } else if !left[node] {
            return Err(node);
        }
    }
    Ok(order)
}

/// A graph of the functions, and after them of one node for each arity of function value.
struct Calls {
    callees: Vec<Vec<usize>>,
    /// How much code each function has outside its callees.
    weights: Vec<u64>,
}

impl Calls {
    /// What each function can do from its start, before it meets an instruction with the mark.
    fn before(mark: Mark, program: &Program) -> Self {
        let functions = program.functions.len();
        let mut arities = HashMap::default();
        let mut values_of = |arity: u32| {
            let next = functions + arities.len();
            *arities.entry(arity).or_insert(next)
        };
        let (mut edges, mut weights) = (Vec::new(), vec![0; functions]);
        let (mut seen, mut pending) = (vec![false; program.code.len()], Vec::new());
        for (index, function) in program.functions.iter().enumerate() {
            pending.push(function.code.start);
            while let Some(position) = pending.pop() {
                let instruction = program.code[position as usize];
                if instruction.opcode.is(mark)
                    || std::mem::replace(&mut seen[position as usize], true)
                {
                    continue;
                }
                weights[index] += 1 + instruction.list().map_or(0, |list| list.len() as u64);
                program.successors(position).for_each(|next| pending.push(next));
                let named = instruction.bases().and(instruction.get(Field::Function));
                let callee = named.map(|callee| callee as usize);
                // A task has a depth of its own, but spends the steps of the one that starts it.
                let starts = instruction.opcode.operation().is_some_and(|it| it.describe().starts);
                let arity = program.arity(instruction);
                let arity = arity.or((starts && mark == Mark::Spends).then_some(0));
                let callee = callee.or_else(|| arity.map(&mut values_of));
                edges.extend(callee.map(|callee| (index, callee)));
            }
        }
        for instruction in &program.code {
            if let (Some(callee), Some(captures)) =
                (instruction.get(Field::Function), instruction.list())
            {
                let arity = program.functions[callee as usize].parameters.len() - captures.len();
                edges.push((values_of(arity as u32), callee as usize));
            }
        }
        let mut callees = vec![Vec::new(); functions + arities.len()];
        edges.into_iter().for_each(|(caller, callee)| callees[caller].push(callee));
        Self { callees, weights }
    }

    /// The greatest weight of a function with all its calls. A recursion breaks the `rule`.
    fn heaviest(&self, rule: &'static str) -> Result<u64, Rejection> {
        let count = self.callees.len();
        let order = bottom_up(count, 0..count, |node| self.callees[node].iter().copied());
        let mut totals = vec![0u64; count];
        for node in order.map_err(|_| rule)? {
            let below = self.callees[node].iter().map(|&callee| totals[callee]);
            totals[node] = match self.weights.get(node) {
                Some(&own) => below.fold(own, u64::saturating_add),
                None => below.max().unwrap_or(0),
            };
        }
        Ok(totals.into_iter().max().unwrap_or(0))
    }
}
