//! `while` and `for`. Each turn starts with a step.

use crate::builder::{Builder, Changing, Join};
use crate::exits::LoopFrame;
use howlframe_hfir::{BlockId, Constant, Edge, Terminator, Type, ValueId};
use howlframe_hir::{Expression, Iteration, LoopId, VariableId};
use howlframe_operations::{Kinds, Operation};
use howlframe_syntax::Span;

impl Builder<'_, '_> {
    pub fn repeat(
        &mut self,
        whole: &Expression,
        id: LoopId,
        condition: &Expression,
        body: &Expression,
    ) {
        let mut done = Join::new(&self.changing(whole));
        let (header, []) = self.open_loop([], &done.changing);
        self.require(condition, (whole.span, "condition"), &mut done);
        let frame = self
            .turn(LoopFrame { id, header, done, advance: None, guards: self.guards.len() }, body);
        self.jump_back(header, &[], &frame.done.changing);
        self.enter::<0>(frame.done);
    }

    pub fn walk(
        &mut self,
        whole: &Expression,
        id: LoopId,
        variable: VariableId,
        source: &Iteration,
        body: &Expression,
    ) {
        let (start, walked) = match source {
            Iteration::Range(bounds, span) => self.range(bounds, *span),
            Iteration::Value(items) => (self.int(0), Walked::Items(self.iterable(items))),
        };
        if !self.is_live() {
            return;
        }
        let changing = self.changing(whole);
        let mut done = Join::new(&changing);
        let (header, [counter]) = self.open_loop([start], &changing);
        let item = match walked {
            Walked::Range { end, stride } => {
                self.require_within(counter, end, stride, &mut done);
                counter
            }
            Walked::Items(items) => self.next_item(items, counter, &mut done),
        };
        self.bind(variable, item);
        let advance = Some(Join::new(&changing));
        let frame =
            self.turn(LoopFrame { id, header, done, advance, guards: self.guards.len() }, body);
        if let Some(mut advance) = frame.advance {
            self.jump(&mut advance, &[]);
            self.enter::<0>(advance);
        }
        let next = match walked {
            Walked::Range { end, stride }
                if self.function.constant(stride) != Some(&Constant::Int(1)) =>
            {
                self.operation(Operation::RangeNext, &[counter, stride, end])
            }
            _ => self.operation(Operation::IntIncrement, &[counter]),
        };
        self.jump_back(header, &[next], &changing);
        self.enter::<0>(frame.done);
    }

    /// Starts the loop's header, which takes the int counters and then the changing variables.
    fn open_loop<const N: usize>(
        &mut self,
        counters: [ValueId; N],
        changing: &Changing,
    ) -> (BlockId, [ValueId; N]) {
        self.jump_back(self.function.blocks.next_key(), &counters, changing);
        let header = self.start_block();
        let counters = counters.map(|_| self.parameter(Type::INT));
        for &variable in changing.iter() {
            let value = self.parameter(Type::ANY);
            self.bind(variable, value);
        }
        (header, counters)
    }

    pub fn jump_back(&mut self, header: BlockId, counters: &[ValueId], changing: &Changing) {
        self.terminate(Terminator::Jump(Edge {
            target: header,
            arguments: self.snapshot(counters, changing),
        }));
    }

    fn turn(&mut self, frame: LoopFrame, body: &Expression) -> LoopFrame {
        self.loops.push(frame);
        self.operation(Operation::Step, &[]);
        self.expression(body);
        self.loops.pop().expect("the body leaves the frames as it found them")
    }

    fn range(&mut self, bounds: &[Expression; 3], span: Span) -> (ValueId, Walked) {
        let bounds = bounds.each_ref().map(|bound| self.expression(bound));
        let outer = self.span.replace(span);
        let [start, end, stride] =
            bounds.map(|bound| self.check(bound, Kinds::INT, || "range expected int".into()));
        if matches!(self.function.constant(stride), None | Some(Constant::Int(0))) {
            let zero = self.int(0);
            let is_zero = self.operation(Operation::IntEqual, &[stride, zero]);
            let usable = self.split(is_zero, true, &Changing::default());
            let error = [self.text("VALUE_ERROR"), self.text("range step must not be zero")];
            self.operation(Operation::Fail, &error);
            self.enter::<0>(usable);
        }
        self.span = outer;
        (start, Walked::Range { end, stride })
    }

    fn require_within(&mut self, counter: ValueId, end: ValueId, stride: ValueId, done: &mut Join) {
        let rising = match self.function.constant(stride) {
            Some(&Constant::Int(stride)) => self.constant(Constant::Bool(stride > 0)),
            _ => {
                let zero = self.int(0);
                self.operation(Operation::IntGreater, &[stride, zero])
            }
        };
        let mut within = Join::new(&done.changing);
        let falling = self.split(rising, true, &done.changing);
        let below = self.operation(Operation::IntLess, &[counter, end]);
        self.branch(below, &mut within, done);
        self.enter::<0>(falling);
        let above = self.operation(Operation::IntGreater, &[counter, end]);
        self.branch(above, &mut within, done);
        self.enter::<0>(within);
    }

    fn iterable(&mut self, items: &Expression) -> ValueId {
        let items = self.expression(items);
        self.check(items, Kinds::ITERABLE, || format!("for expected {}", Kinds::ITERABLE))
    }

    fn next_item(&mut self, items: ValueId, index: ValueId, done: &mut Join) -> ValueId {
        let mut found = Join::new(&done.changing);
        if self.lowering.survey.has_function_values && !self.function.is_library() {
            let is_function = self.has_kind(items, Kinds::FUNCTION);
            let indexed = self.split(is_function, true, &done.changing);
            let item = self.call_value(items, &[]);
            let ended = self.operation(Operation::IsNil, &[item]);
            self.proceed_if(ended, false, done);
            self.jump(&mut found, &[item]);
            self.enter::<0>(indexed);
        }
        let length = self.operation(Operation::ListLen, &[items]);
        let more = self.operation(Operation::IntLess, &[index, length]);
        self.proceed_if(more, true, done);
        let item = self.operation(Operation::MethodGet, &[items, index]);
        self.jump(&mut found, &[item]);
        self.enter::<1>(found)[0]
    }
}

#[derive(Clone, Copy)]
enum Walked {
    Range {
        end: ValueId,
        stride: ValueId,
    },
    /// A sequence, bytes or a function.
    Items(ValueId),
}
