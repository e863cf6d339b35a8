//! Unchecked access to the registers of the running call.
#![allow(unsafe_code)]

use crate::words::Words;
use howlframe_bytecode::{Holds, source};
use howlframe_dispatch::Frame;
use howlframe_runtime::Value;

/// The window of the running call.
///
/// Every method takes a field of a verified instruction of that call, of the kind that the method
/// is named for. The verifier has shown such a field to lie within the frame or the constants, and
/// [`crate::stack::Stack`] holds the whole frame: that is what makes each access here sound.
#[derive(Clone, Copy)]
pub(crate) struct Registers {
    pub scalars: *mut u64,
    pub values: *mut Value,
    pub constants: *const Value,
}

impl Registers {
    #[inline(always)]
    pub fn scalar(self, field: u32) -> u64 {
        unsafe { *self.scalars.add(field as usize) }
    }

    #[inline(always)]
    pub fn int(self, field: u32) -> i64 {
        self.scalar(field) as i64
    }

    #[inline(always)]
    pub fn float(self, field: u32) -> f64 {
        f64::from_bits(self.scalar(field))
    }

    #[inline(always)]
    pub fn set_scalar(self, field: u32, bits: u64) {
        unsafe { *self.scalars.add(field as usize) = bits }
    }

    /// The reference borrows `self`, so nothing is written through this window while it lasts.
    #[inline(always)]
    pub fn look(&self, field: u32) -> &Value {
        let base = if field & source::CONSTANT == 0 { self.values } else { self.constants };
        unsafe { &*base.add((field & source::INDEX) as usize) }
    }

    #[inline(always)]
    pub fn take(&mut self, field: u32) -> Words {
        if field & source::MOVE == 0 {
            return Words::of(self.look(field));
        }
        unsafe {
            let register = self.values.add((field & source::INDEX) as usize);
            let taken = Words::read(register);
            Words::nil().write(register);
            taken
        }
    }

    #[inline(always)]
    pub fn own(&mut self, field: u32) -> Value {
        self.take(field).into_value()
    }

    #[inline(always)]
    pub fn put(&mut self, field: u32, value: Words) {
        unsafe {
            let register = self.values.add(field as usize);
            let old = (*register).is_counted().then(|| Words::read(register));
            value.write(register);
            old.into_iter().for_each(Words::release);
        }
    }

    #[inline(always)]
    pub fn set_value(&mut self, field: u32, value: Value) {
        self.put(field, Words::new(value));
    }

    /// The item of a list or an array, if the fields name one.
    #[inline(always)]
    pub fn item(&self, sequence: u32, index: u32) -> Option<Words> {
        let index = self.scalar(index) as usize;
        match self.look(sequence) {
            Value::List(length, buffer) if index < *length as usize => {
                buffer.items().get(index).map(Words::of)
            }
            Value::Array(buffer) => buffer.items().get(index).map(Words::of),
            _ => None,
        }
    }
}

/// The bits of a value that is known to be that scalar. Forged code gets zero, which suits all three.
#[inline(always)]
pub(crate) fn unbox(value: &Value, holds: Holds) -> u64 {
    match (value, holds) {
        (&Value::Bool(value), Holds::Bool) => value.into(),
        (&Value::Int(value), Holds::Int) => value as u64,
        (&Value::Float(value), Holds::Float) => value.to_bits(),
        _ => 0,
    }
}

/// One operation's view of the window: the fields of its result and of its operands.
pub(crate) struct Operands<'a> {
    pub registers: Registers,
    pub result: u32,
    pub fields: &'a [u32],
}

impl Frame for Operands<'_> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.fields.len()
    }

    #[inline(always)]
    fn bool(&self, index: usize) -> bool {
        self.registers.scalar(self.fields[index]) != 0
    }

    #[inline(always)]
    fn int(&self, index: usize) -> i64 {
        self.registers.int(self.fields[index])
    }

    #[inline(always)]
    fn float(&self, index: usize) -> f64 {
        self.registers.float(self.fields[index])
    }

    #[inline(always)]
    fn look(&self, index: usize) -> &Value {
        self.registers.look(self.fields[index])
    }

    #[inline(always)]
    fn own(&mut self, index: usize) -> Value {
        self.registers.own(self.fields[index])
    }

    #[inline(always)]
    fn give_bool(&mut self, result: bool) {
        self.registers.set_scalar(self.result, result.into());
    }

    #[inline(always)]
    fn give_int(&mut self, result: i64) {
        self.registers.set_scalar(self.result, result as u64);
    }

    #[inline(always)]
    fn give_float(&mut self, result: f64) {
        self.registers.set_scalar(self.result, result.to_bits());
    }

    #[inline(always)]
    fn give(&mut self, result: Value) {
        self.registers.set_value(self.result, result);
    }
}
