//! The virtual machine that runs Howl bytecode.
//!
//! It keeps no state on the native stack: registers and return addresses are on the heap.

mod execute;
mod registers;
mod stack;

use howlframe_bytecode::VerifiedProgram;
use howlframe_dispatch::{Stop, value_of};
use howlframe_runtime::{Host, Shape, Value};
use stack::Stack;
use std::rc::Rc;

pub fn run(program: &VerifiedProgram, host: &mut Host) -> Result<(), Stop> {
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
    while let Err(fault) = machine.execute(host) {
        let handled = machine
            .positions()
            .enumerate()
            .find_map(|(calls, at)| Some((calls, program.handler_at(at)?)));
        let Some(((calls, handler), message)) = handled.zip(fault.caught()) else {
            return Err(Stop::new(
                fault,
                machine.positions().map(|position| program.place_at(position)),
            ));
        };
        machine.stack.unwind(program, machine.position, calls);
        (machine.position, machine.caught) = (handler, message);
    }
    Ok(())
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
}
