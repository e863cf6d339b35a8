//! Where the values of one call are kept.

use cranelift_entity::PrimaryMap;
use howlframe_dispatch::{Frame, value_of};
use howlframe_hfir::{Function, Instruction, ValueId};
use howlframe_runtime::Value;

/// A function, and the home of each of its values.
pub(crate) struct Layout<'a> {
    pub function: &'a Function,
    pub slots: usize,
    homes: PrimaryMap<ValueId, Home>,
}

enum Home {
    Constant(Value),
    Slot(usize),
}

impl<'a> Layout<'a> {
    pub fn new(function: &'a Function) -> Self {
        let mut homes: PrimaryMap<ValueId, _> = function
            .values
            .keys()
            .map(|value| Home::Constant(function.constant(value).map(value_of).unwrap_or_default()))
            .collect();
        let stored = function.blocks.values().flat_map(|block| block.definitions());
        let mut slots = 0;
        for value in stored.filter(|&value| function.constant(value).is_none()) {
            homes[value] = Home::Slot(slots);
            slots += 1;
        }
        Self { function, slots, homes }
    }

    pub fn read<'v>(&'v self, slots: &'v [Value], value: ValueId) -> &'v Value {
        match &self.homes[value] {
            Home::Constant(constant) => constant,
            Home::Slot(slot) => &slots[*slot],
        }
    }

    pub fn write(&self, slots: &mut [Value], value: ValueId, content: Value) {
        if let Home::Slot(slot) = self.homes[value] {
            slots[slot] = content;
        }
    }
}

/// One instruction's view of its call.
pub(crate) struct Operands<'a> {
    pub layout: &'a Layout<'a>,
    pub slots: &'a mut [Value],
    pub instruction: &'a Instruction,
}

impl Frame for Operands<'_> {
    fn count(&self) -> usize {
        self.instruction.operands.len()
    }

    fn bool(&self, index: usize) -> bool {
        matches!(self.look(index), Value::Bool(true))
    }

    fn int(&self, index: usize) -> i64 {
        if let Value::Int(value) = self.look(index) { *value } else { 0 }
    }

    fn float(&self, index: usize) -> f64 {
        if let Value::Float(value) = self.look(index) { *value } else { 0.0 }
    }

    fn look(&self, index: usize) -> &Value {
        self.layout.read(self.slots, self.instruction.operands[index])
    }

    fn own(&mut self, index: usize) -> Value {
        self.look(index).clone()
    }

    fn give_bool(&mut self, result: bool) {
        self.give(Value::Bool(result));
    }

    fn give_int(&mut self, result: i64) {
        self.give(Value::Int(result));
    }

    fn give_float(&mut self, result: f64) {
        self.give(Value::Float(result));
    }

    fn give(&mut self, result: Value) {
        self.layout.write(self.slots, self.instruction.result, result);
    }
}
