//! Finds `&&` and `||` again in the branches that they were lowered to.

use crate::Expression;
use crate::code::operator;
use crate::fold::{Exit, Nodes, Way};
use crate::tree::opposite;
use cranelift_entity::PrimaryMap;
use howlframe_hfir::{BlockId, InstructionKind, table};

/// A longer chain goes on as further branches.
const MAX_TESTS: u32 = 12;

/// A branch to a block that only branches, and that shares the first branch's other target, becomes
/// one branch. The absorbed block is left closed, with nothing leading to it.
pub(crate) fn merge_conditions(nodes: &mut Nodes) {
    let mut entries: PrimaryMap<BlockId, u32> = table(nodes.len(), 0);
    nodes.values().flat_map(|node| node.exit.targets()).for_each(|target| entries[target] += 1);
    let mut tests: PrimaryMap<BlockId, u32> = table(nodes.len(), 1);
    for id in nodes.keys().rev() {
        while let Some((side, inner_side)) = absorbable(nodes, id, |inner| {
            entries[inner] == 1 && tests[id] + tests[inner] <= MAX_TESTS
        }) {
            let Exit::Branch(first, ways) = std::mem::replace(&mut nodes[id].exit, Exit::Closed)
            else {
                break;
            };
            let inner = ways[side].target;
            let Exit::Branch(second, inner_ways) =
                std::mem::replace(&mut nodes[inner].exit, Exit::Closed)
            else {
                break;
            };
            entries[ways[1 - side].target] -= 1;
            tests[id] += tests[inner];
            // The shared target is taken when `first` is `side == 1`, or `second` is `inner_side == 0`.
            let first = if side == inner_side { first.negated() } else { first };
            let condition =
                Expression::Logical { all: inner_side == 1, operands: Box::new([first, second]) };
            nodes[id].exit = Exit::Branch(condition, inner_ways);
        }
    }
}

/// The side of the block's branch that leads to a block to absorb, and the side of that block's
/// branch that leads to the shared target.
fn absorbable(
    nodes: &Nodes,
    id: BlockId,
    allowed: impl Fn(BlockId) -> bool,
) -> Option<(usize, usize)> {
    let bare = |way: &Way| way.moves.is_empty();
    let Exit::Branch(first, ways) = &nodes[id].exit else { return None };
    (0..2).filter(|_| ways.iter().all(bare)).find_map(|side| {
        let inner = ways[side].target;
        let Exit::Branch(second, inner_ways) = &nodes[inner].exit else { return None };
        let shared =
            inner_ways.iter().position(|way| bare(way) && way.target == ways[1 - side].target)?;
        let is_plain = inner > id && allowed(inner) && nodes[inner].statements.is_empty();
        // What has to hold for the shared target not to be taken.
        let is_slip =
            || looks_like_a_slip(tests_of(first, side == 0), tests_of(second, shared == 1));
        (is_plain && !is_slip()).then_some((side, shared))
    })
}

/// A test without its negations, and whether it is wanted to hold.
type Test<'a> = (&'a Expression, bool);

fn tests_of(condition: &Expression, holds: bool) -> Vec<Test<'_>> {
    match condition {
        Expression::Not(inner) => tests_of(inner, !holds),
        Expression::Logical { operands, .. } => {
            operands.iter().flat_map(|operand| tests_of(operand, holds)).collect()
        }
        _ => vec![(condition, holds)],
    }
}

/// Whether `first && second` would repeat a test, or ask one value to equal two constants. `go vet`
/// rejects both, and their negations, so such tests stay in branches of their own.
fn looks_like_a_slip(first: Vec<Test>, second: Vec<Test>) -> bool {
    first.iter().any(|&left| {
        second.iter().any(|&right| {
            reads_alike(left.0, right.0)
                || pinned(left).zip(pinned(right)).is_some_and(|(a, b)| reads_alike(a, b))
        })
    })
}

/// The value that the test wants equal to a constant.
fn pinned((test, holds): Test<'_>) -> Option<&Expression> {
    let Expression::Compute(computation) = test else { return None };
    let InstructionKind::Primitive(operation) = computation.kind else { return None };
    match &computation.operands[..] {
        [value, Expression::Constant(..)] | [Expression::Constant(..), value] => {
            (holds && operator(operation) == Some("==")).then_some(value)
        }
        _ => None,
    }
}

/// Whether the two may be printed the same. A cast may print as nothing, and a negated comparison
/// as its opposite.
fn reads_alike(left: &Expression, right: &Expression) -> bool {
    let all = |left: &[Expression], right: &[Expression]| {
        left.len() == right.len() && left.iter().zip(right).all(|(a, b)| reads_alike(a, b))
    };
    match (left, right) {
        (Expression::Compute(cast), other) | (other, Expression::Compute(cast))
            if cast.kind == InstructionKind::Cast =>
        {
            reads_alike(&cast.operands[0], other)
        }
        (Expression::Constant(left, _), Expression::Constant(right, _)) => left == right,
        (Expression::Variable(left), Expression::Variable(right)) => left == right,
        (Expression::Not(left), Expression::Not(right)) => reads_alike(left, right),
        (Expression::Compute(left), Expression::Compute(right)) => {
            let opposed = matches!(
                (left.kind, right.kind),
                (InstructionKind::Primitive(a), InstructionKind::Primitive(b)) if opposite(a) == Some(b)
            );
            (left.kind == right.kind || opposed) && all(&left.operands, &right.operands)
        }
        _ => false,
    }
}
