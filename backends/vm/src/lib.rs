//! The virtual machine that runs Howl bytecode.
//!
//! It keeps no state on the native stack: registers and return addresses are on the heap.

mod execute;
mod registers;
mod stack;
mod words;

use howlframe_bytecode::{Opcode, VerifiedProgram};
use howlframe_dispatch::{Engine, Stop, take_turns, value_of};
use howlframe_runtime::{Closure, Fault, Host, Shape, Value};
use stack::Stack;
use std::mem;
use std::rc::Rc;

/// `log` is given the errors that end one task and not the program.
pub fn run(program: &VerifiedProgram, host: &mut Host, log: &dyn Fn(Stop)) -> Result<(), Stop> {
    let shapes = (0..).zip(&program.shapes).map(|(id, shape)| {
        Rc::new(Shape { id, name: shape.name.clone(), fields: shape.fields.clone() })
    });
    let main = &program.functions[program.main as usize];
    let mut machine = Machine {
        program,
        constants: program.constants.iter().map(value_of).collect(),
        shapes: shapes.collect(),
        globals: vec![Value::Nil; program.globals as usize],
        stack: Stack::new(main),
        position: main.code.start,
        steps_in_hand: 0,
        caught: Value::Nil,
    };
    take_turns(&mut machine, host, log)
}

struct Machine<'a> {
    program: &'a VerifiedProgram,
    constants: Vec<Value>,
    shapes: Vec<Rc<Shape>>,
    globals: Vec<Value>,
    stack: Stack,
    /// Where to start; after a fault, the instruction that raised it.
    position: u32,
    /// What is left of the last slice of steps that the host handed out.
    steps_in_hand: u64,
    caught: Value,
}

impl Machine<'_> {
    /// The current instruction of each active call, from the innermost.
    fn positions(&self) -> impl Iterator<Item = u32> {
        std::iter::once(self.position).chain(self.stack.calls.iter().rev().copied())
    }

    /// Unwinds to the innermost handler, if there is one and the fault can be caught.
    fn catch(&mut self, fault: &Fault) -> Option<()> {
        let (program, message) = (self.program, fault.caught()?);
        let (calls, handler) = self
            .positions()
            .enumerate()
            .find_map(|(calls, at)| Some((calls, program.handler_at(at)?)))?;
        self.stack.unwind(program, self.position, calls);
        // A handler that has no use for the message would leave it here.
        let mut opening = program.code[handler as usize..].iter().map(|it| it.opcode);
        let is_read = opening.find(|&it| it != Opcode::Release) == Some(Opcode::CaughtError);
        (self.position, self.caught) = (handler, if is_read { message } else { Value::Nil });
        Some(())
    }
}

impl Engine for Machine<'_> {
    type Calls = (Stack, u32);

    fn run(&mut self, host: &mut Host) -> Result<(), Fault> {
        let outcome = loop {
            match self.execute(host) {
                Err(fault) if self.catch(&fault).is_some() => {}
                outcome => break outcome,
            }
        };
        host.return_steps(mem::take(&mut self.steps_in_hand));
        outcome
    }

    fn stop(&self, fault: Fault) -> Stop {
        Stop::new(fault, self.positions().map(|position| self.program.place_at(position)))
    }

    fn start(&mut self, body: &Closure) {
        let function = &self.program.functions[body.function as usize];
        self.resume((Stack::with_captures(function, &body.captures), function.code.start));
    }

    fn set_aside(&mut self) -> Self::Calls {
        (mem::take(&mut self.stack), self.position)
    }

    fn resume(&mut self, calls: Self::Calls) {
        (self.stack, self.position) = calls;
    }
}
