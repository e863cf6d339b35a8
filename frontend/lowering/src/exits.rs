//! `try_let`, and the forms that leave early: `break`, `continue` and `return`.
//!
//! A protected region has one way out. A form that leaves through one hands it a code, and goes on
//! from there once the region is closed.

use crate::builder::{Builder, Changing, Join};
use howlframe_hfir::{BlockId, InstructionKind, Terminator, Type, ValueId};
use howlframe_hir::{Expression, LoopId, Try};
use howlframe_operations::{Kinds, Operation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Return,
    Break(LoopId),
    Continue(LoopId),
}

pub(crate) struct LoopFrame {
    pub id: LoopId,
    pub header: BlockId,
    pub done: Join,
    /// Where a `for` moves its counter on.
    pub advance: Option<Join>,
    /// How many guards are open around the loop.
    pub guards: usize,
}

pub(crate) struct GuardFrame {
    /// Takes a code and a value. Code 0 is the guarded form's own end, and `n` is `exits[n - 1]`.
    done: Join,
    exits: Vec<Exit>,
}

impl Builder<'_, '_> {
    pub fn attempt(&mut self, whole: &Expression, form: &Try) -> ValueId {
        let changing = self.changing(whole);
        let [mut body, mut handler, done, mut merged] = [(); 4].map(|()| Join::new(&changing));
        self.guard(&mut body, &mut handler);
        self.enter::<0>(body);
        self.guards.push(GuardFrame { done, exits: Vec::new() });
        let value = self.expression(&form.guarded);
        let mut frame =
            self.guards.pop().expect("the guarded form leaves the frames as it found them");
        let ended = self.int(0);
        self.leave(&mut frame.done, &[ended, value]);

        self.enter::<0>(handler);
        let error = self.emit(InstructionKind::CaughtError, &[], Type::STRING);
        self.bind(form.error, error);
        self.yield_to(&mut merged, &form.handler);

        let [code, value] = self.enter(frame.done);
        for (number, exit) in (1..).zip(frame.exits) {
            let number = self.int(number);
            let taken = self.operation(Operation::IntEqual, &[code, number]);
            let others = self.split(taken, true, &changing);
            self.exit(exit, Some(value));
            self.enter::<0>(others);
        }
        self.bind(form.variable, value);
        self.yield_to(&mut merged, &form.body);
        self.enter::<1>(merged)[0]
    }

    pub fn give_back(&mut self, value: ValueId) {
        if !self.is_main {
            return self.exit(Exit::Return, Some(value));
        }
        let is_code = self.has_kind(value, Kinds::INT);
        let other = self.split(is_code, true, &Changing::default());
        self.checked_operation(Operation::Exit, &[value]);
        self.enter::<0>(other);
        self.exit(Exit::Return, None);
    }

    /// Only a `return` has a value; `None` is nil.
    pub fn exit(&mut self, exit: Exit, value: Option<ValueId>) {
        let value = value.unwrap_or_else(|| self.nil());
        let target = self
            .loops
            .iter()
            .rposition(|frame| [Exit::Break(frame.id), Exit::Continue(frame.id)].contains(&exit));
        let outside = target.map_or(0, |index| self.loops[index].guards);
        let (mut loops, mut guards) =
            (std::mem::take(&mut self.loops), std::mem::take(&mut self.guards));
        match (guards[outside..].last_mut(), target.map(|index| &mut loops[index])) {
            (Some(GuardFrame { done, exits }), _) => {
                let index = exits.iter().position(|&known| known == exit).unwrap_or_else(|| {
                    exits.push(exit);
                    exits.len() - 1
                });
                let code = self.int(index as i64 + 1);
                self.leave(done, &[code, value]);
            }
            (None, None) => self.terminate(Terminator::Return(value)),
            (None, Some(frame)) if exit == Exit::Break(frame.id) => self.jump(&mut frame.done, &[]),
            (None, Some(LoopFrame { advance: Some(advance), .. })) => self.jump(advance, &[]),
            (None, Some(frame)) => self.jump_back(frame.header, &[], &frame.done.changing),
        }
        (self.loops, self.guards) = (loops, guards);
    }
}
