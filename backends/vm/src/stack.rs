//! The registers of all active calls. Each call's window starts inside its caller's.

use crate::registers::unbox;
use howlframe_bytecode::{Bank, Function, Program};
use howlframe_runtime::{Fault, Value, depth_exceeded, heap};

/// Only a deep recursion of frames with thousands of registers gets here.
const MAX_ENTRIES: usize = 1 << 26;

/// A stack beyond this size has to fit the memory limit. A smaller one is free, so that a program
/// meets the limit at the same place in the interpreter.
const FREE_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Stack {
    pub scalars: Vec<u64>,
    pub values: Vec<Value>,
    /// Where the innermost call's registers start. They and its whole frame are within the vectors.
    pub scalar_base: usize,
    pub value_base: usize,
    /// The position of each call instruction that is waiting for a result. Its fields say how far
    /// the windows moved.
    pub calls: Vec<u32>,
}

impl Stack {
    pub fn new(main: &Function) -> Self {
        let (scalars, values) =
            (vec![0; main.scalars as usize], vec![Value::Nil; main.values as usize]);
        Self { scalars, values, scalar_base: 0, value_base: 0, calls: Vec::new() }
    }

    /// The stack of a task whose function has no parameters but its captures.
    pub fn with_captures(function: &Function, captures: &[Value]) -> Self {
        let mut stack = Self::new(function);
        let of_bank = |bank| {
            function.parameters.iter().zip(captures).filter(move |(holds, _)| holds.bank() == bank)
        };
        for (register, (&holds, capture)) in stack.scalars.iter_mut().zip(of_bank(Bank::Scalar)) {
            *register = unbox(capture, holds);
        }
        for (register, (_, capture)) in stack.values.iter_mut().zip(of_bank(Bank::Value)) {
            *register = capture.clone();
        }
        stack
    }

    /// Makes room for that many registers of each bank in all, and for one more call.
    #[cold]
    #[inline(never)]
    pub fn grow(&mut self, scalars: usize, values: usize) -> Result<(), Fault> {
        if scalars.max(values).max(self.calls.len()) > MAX_ENTRIES {
            return Err(depth_exceeded());
        }
        let scalars = self.scalars.len().max(scalars.next_power_of_two());
        let values = self.values.len().max(values.next_power_of_two());
        let bytes = scalars * size_of::<u64>() + values * size_of::<Value>();
        if bytes > FREE_BYTES {
            heap::reserve(bytes - FREE_BYTES)?;
        }
        self.scalars.resize(scalars, 0);
        self.values.resize(values, Value::Nil);
        self.calls.reserve(1);
        Ok(())
    }

    /// Abandons the `count` innermost calls, the first of which is at `position`.
    pub fn unwind(&mut self, program: &Program, mut position: u32, count: usize) {
        for call in self.calls.drain(self.calls.len() - count..).rev() {
            let size = program.function_at(position).map_or(0, |function| function.values);
            self.values[self.value_base..][..size as usize].fill(Value::Nil);
            let [_, _, scalars, values] = program.code[call as usize].fields;
            self.scalar_base -= scalars as usize;
            self.value_base -= values as usize;
            position = call;
        }
    }
}
