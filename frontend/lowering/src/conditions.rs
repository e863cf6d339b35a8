//! `if`, `match`, `and`, `or` and `not`.

use crate::builder::{Builder, Join};
use howlframe_hfir::{Constant, ValueId};
use howlframe_hir::{Arm, Case, Expression, ExpressionKind};
use howlframe_operations::{Kinds, Operation};
use howlframe_syntax::Span;

/// The form that needs a bool, and how its error names it.
pub(crate) type Asker = (Span, &'static str);

impl Builder<'_, '_> {
    /// Goes on where the condition holds, and otherwise goes to `no`.
    pub fn require(&mut self, condition: &Expression, asker: Asker, no: &mut Join) {
        let mut yes = Join::new(&no.changing);
        self.decide(condition, asker, &mut yes, no);
        self.enter::<0>(yes);
    }

    /// Branches straight from the operands of `and`, `or` and `not`, making no bool for them.
    fn decide(&mut self, condition: &Expression, asker: Asker, yes: &mut Join, no: &mut Join) {
        match &condition.kind {
            ExpressionKind::Primitive { operation: Operation::Not, arguments } => {
                self.decide(&arguments[0], (condition.span, "not"), no, yes);
            }
            ExpressionKind::Logical { all, operands } => {
                let asker = (condition.span, if *all { "and" } else { "or" });
                for operand in operands {
                    let mut next = Join::new(&yes.changing);
                    if *all {
                        self.decide(operand, asker, &mut next, no);
                    } else {
                        self.decide(operand, asker, yes, &mut next);
                    }
                    self.enter::<0>(next);
                }
                self.jump(if *all { yes } else { no }, &[]);
            }
            _ => {
                let value = self.expression(condition);
                let outer = self.span.replace(asker.0);
                let truth = self.check(value, Kinds::BOOL, || format!("{} expected bool", asker.1));
                self.span = outer;
                self.branch(truth, yes, no);
            }
        }
    }

    pub fn truth_of(&mut self, logical: &Expression) -> ValueId {
        let changing = self.changing(logical);
        let (mut no, mut done) = (Join::new(&changing), Join::new(&changing));
        self.require(logical, (logical.span, "condition"), &mut no);
        let [yes, not] = [true, false].map(|truth| self.constant(Constant::Bool(truth)));
        self.jump(&mut done, &[yes]);
        self.enter::<0>(no);
        self.jump(&mut done, &[not]);
        self.enter::<1>(done)[0]
    }

    pub fn choose(&mut self, whole: &Expression, arms: &[Arm], otherwise: &Expression) -> ValueId {
        let mut done = Join::new(&self.changing(whole));
        for arm in arms {
            let mut no = Join::new(&done.changing);
            self.require(&arm.condition, (arm.span, "condition"), &mut no);
            self.yield_to(&mut done, &arm.body);
            self.enter::<0>(no);
        }
        self.yield_to(&mut done, otherwise);
        self.enter::<1>(done)[0]
    }

    pub fn select(
        &mut self,
        whole: &Expression,
        subject: &Expression,
        cases: &[Case],
        otherwise: &Expression,
    ) -> ValueId {
        let subject = self.expression(subject);
        let mut done = Join::new(&self.changing(whole));
        for case in cases {
            let (mut yes, mut no) = (Join::new(&done.changing), Join::new(&done.changing));
            for pattern in &case.patterns {
                let equal = match pattern {
                    Some(pattern) => {
                        let pattern = self.expression(pattern);
                        self.operation(Operation::Equal, &[subject, pattern])
                    }
                    None => self.constant(Constant::Bool(true)),
                };
                self.proceed_if(equal, false, &mut yes);
            }
            self.jump(&mut no, &[]);
            self.enter::<0>(yes);
            self.yield_to(&mut done, &case.body);
            self.enter::<0>(no);
        }
        self.yield_to(&mut done, otherwise);
        self.enter::<1>(done)[0]
    }

    pub fn yield_to(&mut self, done: &mut Join, body: &Expression) {
        let value = self.expression(body);
        self.jump(done, &[value]);
    }
}
