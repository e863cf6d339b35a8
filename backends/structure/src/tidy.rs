//! Makes the laid-out code read as people write it: `if … else` and `while` in place of jumps, and a
//! label only where a jump needs one.

use crate::{Expression, Jump, Label, Statement, StatementKind};
use foldhash::{HashMap, HashSet};
use howlframe_hfir::{Constant, Type};

/// A longer chain of arms, or a deeper one, stays flat: hosts parse `else if` by recursion.
const MAX_ARMS: usize = 24;
const MAX_DEPTH: u32 = 64;

pub(crate) fn tidy(statements: Vec<Statement>, try_has_else: bool) -> Vec<Statement> {
    let mut tidier =
        Tidier { try_has_else, aliases: HashMap::default(), targeted: HashSet::default() };
    let mut statements = tidier.sequence(statements, &[Jump::Return], 0);
    drop_needless_labels(&mut statements, None, None, &mut HashSet::default());
    statements
}

struct Tidier {
    try_has_else: bool,
    /// Jumps that, from inside a loop, come to the same as breaking out of it.
    aliases: HashMap<Jump, Jump>,
    /// The jumps that are still there.
    targeted: HashSet<Jump>,
}

impl Tidier {
    fn resolve(&self, mut jump: Jump) -> Jump {
        while let Some(&alias) = self.aliases.get(&jump) {
            jump = alias;
        }
        jump
    }

    /// `ends` are the jumps that come to the same as running off the end of the sequence.
    fn sequence(
        &mut self,
        mut statements: Vec<Statement>,
        ends: &[Jump],
        depth: u32,
    ) -> Vec<Statement> {
        let Some(&Statement { kind: StatementKind::Jump(jump), site }) = statements.last() else {
            return self.without_last_jump(statements, ends, depth);
        };
        statements.pop();
        let jump = self.resolve(jump);
        if ends.contains(&jump) {
            return self.without_last_jump(statements, ends, depth);
        }
        // An early return says more than an `else` would.
        let ends = if jump == Jump::Return { &[][..] } else { &[jump] };
        let mut statements = self.without_last_jump(statements, ends, depth);
        self.targeted.insert(jump);
        statements.push(StatementKind::Jump(jump).at(site));
        statements
    }

    fn without_last_jump(
        &mut self,
        mut statements: Vec<Statement>,
        ends: &[Jump],
        depth: u32,
    ) -> Vec<Statement> {
        let mut arms = statements
            .iter_mut()
            .enumerate()
            .filter_map(|(index, each)| self.is_arm(each, ends).then_some(index));
        let first_arm = arms.next().filter(|_| depth < MAX_DEPTH && arms.nth(MAX_ARMS).is_none());
        let mut rest = first_arm.map(|index| statements.split_off(index + 1)).unwrap_or_default();

        let (mut out, count) = (Vec::new(), statements.len());
        for (index, Statement { kind, site }) in statements.into_iter().enumerate() {
            let is_last = index + 1 == count;
            let (ends, rest) =
                if is_last { (ends, std::mem::take(&mut rest)) } else { (&[][..], Vec::new()) };
            let kind = match kind {
                StatementKind::If { condition, then, .. } => {
                    let [then, otherwise] =
                        [then, rest].map(|side| self.sequence(side, ends, depth + 1));
                    conditional(condition, then, otherwise)
                }
                StatementKind::Try { body, handler, reads_error, .. } => {
                    let [handler, otherwise] =
                        [handler, rest].map(|side| self.sequence(side, ends, depth + 1));
                    StatementKind::Try {
                        body: self.sequence(body, &[], depth + 1),
                        handler,
                        otherwise,
                        reads_error,
                    }
                }
                StatementKind::Loop { label, body, .. } => {
                    self.repetition(label, body, ends, depth)
                }
                StatementKind::Block { label, body } => {
                    let leaving = Jump::Break(Some(label));
                    let body = self.sequence(body, &[ends, &[leaving]].concat(), depth);
                    if !self.targeted.contains(&leaving) {
                        out.extend(body);
                        continue;
                    }
                    StatementKind::Block { label, body }
                }
                StatementKind::Return(value) => returned(value, &mut out),
                other => other,
            };
            out.push(kind.at(site));
        }
        out
    }

    /// Whether making the rest of the sequence this statement's `else` can save a jump.
    fn is_arm(&self, statement: &mut Statement, ends: &[Jump]) -> bool {
        match &mut statement.kind {
            _ if ends.is_empty() => false,
            StatementKind::If { then, .. } => self.ends_with(then, ends),
            StatementKind::Try { handler, .. } => {
                self.try_has_else && self.ends_with(handler, ends)
            }
            _ => false,
        }
    }

    fn ends_with(&self, statements: &mut [Statement], ends: &[Jump]) -> bool {
        match statements.last_mut().map(|last| &mut last.kind) {
            Some(StatementKind::Jump(jump)) => ends.contains(&self.resolve(*jump)),
            Some(StatementKind::Loop { body, .. }) => self.jumps_to(body, ends),
            _ => false,
        }
    }

    fn jumps_to(&self, statements: &mut [Statement], ends: &[Jump]) -> bool {
        statements.iter_mut().any(|statement| match &mut statement.kind {
            StatementKind::Jump(jump) => {
                *jump != Jump::Return && ends.contains(&self.resolve(*jump))
            }
            other => other.parts().1.into_iter().flatten().any(|inner| self.jumps_to(inner, ends)),
        })
    }

    fn repetition(
        &mut self,
        label: Option<Label>,
        mut body: Vec<Statement>,
        ends: &[Jump],
        depth: u32,
    ) -> StatementKind {
        let leaving = Jump::Break(label);
        self.aliases
            .extend(ends.iter().filter(|&&end| end != Jump::Return).map(|&end| (end, leaving)));
        let only_leaves = |then: &[Statement]| matches!(then, [Statement { kind: StatementKind::Jump(jump), .. }] if self.resolve(*jump) == leaving);
        let is_test = matches!(body.first(), Some(Statement { kind: StatementKind::If { then, .. }, .. }) if only_leaves(then));
        let condition = match is_test.then(|| body.remove(0).kind) {
            Some(StatementKind::If { condition, .. }) => Some(condition.negated()),
            _ => None,
        };
        let body = self.sequence(body, &[Jump::Continue(label)], depth + 1);
        ends.iter().for_each(|end| _ = self.aliases.remove(end));
        StatementKind::Loop { label, condition, body }
    }
}

fn truth(expression: &Expression) -> Option<bool> {
    if let Expression::Constant(Constant::Bool(truth), Type::BOOL) = expression {
        Some(*truth)
    } else {
        None
    }
}

fn conditional(
    condition: Expression,
    then: Vec<Statement>,
    otherwise: Vec<Statement>,
) -> StatementKind {
    let assigned = |side: &[Statement]| match side {
        [Statement { kind: StatementKind::Assign(variable, value), .. }] => {
            Some((*variable, truth(value)?))
        }
        _ => None,
    };
    match assigned(&then).zip(assigned(&otherwise)) {
        Some(((variable, yes), (same, no))) if variable == same && yes != no => {
            StatementKind::Assign(variable, if yes { condition } else { condition.negated() })
        }
        _ if then.is_empty() && !otherwise.is_empty() => {
            StatementKind::If { condition: condition.negated(), then: otherwise, otherwise: then }
        }
        _ => StatementKind::If { condition, then, otherwise },
    }
}

/// `if c { return true }; return false` is `return c`.
fn returned(value: Expression, before: &mut Vec<Statement>) -> StatementKind {
    let returns_opposite = |last: &mut Statement| match &last.kind {
        StatementKind::If { then, otherwise, .. } if otherwise.is_empty() => {
            matches!(&then[..], [Statement { kind: StatementKind::Return(early), .. }] if truth(early).zip(truth(&value)).is_some_and(|(a, b)| a != b))
        }
        _ => false,
    };
    StatementKind::Return(match before.pop_if(returns_opposite).map(|last| last.kind) {
        Some(StatementKind::If { condition, .. }) if truth(&value) == Some(false) => condition,
        Some(StatementKind::If { condition, .. }) => condition.negated(),
        _ => value,
    })
}

/// `breaks` and `continues` are the loops that a bare `break` and `continue` would mean here.
fn drop_needless_labels(
    statements: &mut [Statement],
    breaks: Option<Label>,
    continues: Option<Label>,
    named: &mut HashSet<Label>,
) {
    for statement in statements {
        match &mut statement.kind {
            StatementKind::Jump(Jump::Break(label)) if *label == breaks => *label = None,
            StatementKind::Jump(Jump::Continue(label)) if *label == continues => *label = None,
            StatementKind::Jump(Jump::Break(label) | Jump::Continue(label)) => named.extend(*label),
            StatementKind::Loop { label, body, .. } => {
                drop_needless_labels(body, *label, *label, named);
                *label = label.filter(|label| named.contains(label));
            }
            StatementKind::Block { body, .. } => drop_needless_labels(body, None, continues, named),
            other => other
                .parts()
                .1
                .into_iter()
                .flatten()
                .for_each(|inner| drop_needless_labels(inner, breaks, continues, named)),
        }
    }
}
