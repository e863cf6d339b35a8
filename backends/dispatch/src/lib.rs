//! Binds the operation table to the Rust runtime, once for the VM and the interpreter.

mod turns;

pub use turns::{Engine, take_turns};

use howlframe_hfir::{Constant, Place};
use howlframe_runtime::{Fault, Value};

/// One function for each operation. A row of the table without a primitive does not compile.
pub mod operations {
    use super::Frame;
    use howlframe_runtime::{Fault, Host, primitives};

    include!(concat!(env!("OUT_DIR"), "/operations.rs"));
}

/// Where one operation finds its operands, by index, and leaves its result.
pub trait Frame {
    fn count(&self) -> usize;
    fn bool(&self, index: usize) -> bool;
    fn int(&self, index: usize) -> i64;
    fn float(&self, index: usize) -> f64;
    fn look(&self, index: usize) -> &Value;
    fn own(&mut self, index: usize) -> Value;
    fn give_bool(&mut self, result: bool);
    fn give_int(&mut self, result: i64);
    fn give_float(&mut self, result: f64);
    fn give(&mut self, result: Value);

    /// The operands from `first` on.
    #[inline]
    fn rest(&mut self, first: usize) -> Vec<Value> {
        (first..self.count()).map(|index| self.own(index)).collect()
    }
}

/// How a program ended, if not by reaching its end.
#[derive(Debug)]
pub struct Stop {
    pub fault: Fault,
    /// The failing form, and then the nearest calls that led to it.
    pub trace: Vec<Place>,
}

impl Stop {
    const MAX_TRACE: usize = 12;

    /// `places` has one entry for each active call, from the innermost. Library code has no place.
    pub fn new<'a>(fault: Fault, places: impl Iterator<Item = Option<&'a Place>>) -> Self {
        Self { fault, trace: places.flatten().take(Self::MAX_TRACE).cloned().collect() }
    }
}

pub fn value_of(constant: &Constant) -> Value {
    match constant {
        Constant::Nil => Value::Nil,
        Constant::Bool(value) => Value::Bool(*value),
        Constant::Int(value) => Value::Int(*value),
        Constant::Float(value) => Value::Float(*value),
        Constant::String(text) => Value::string(text),
    }
}
