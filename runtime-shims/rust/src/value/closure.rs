//! Functions as values, and the variables they share with their owners.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use super::Value;
use crate::heap::{self, Container, Header};

pub struct Closure {
    pub function: u32,
    pub arity: u32,
    pub captures: Box<[Value]>,
    header: Header,
}

pub struct Variable {
    value: RefCell<Value>,
    header: Header,
}

impl Value {
    pub fn closure(function: u32, arity: u32, captures: Vec<Value>) -> Self {
        let closure =
            Closure { function, arity, captures: captures.into(), header: Header::default() };
        heap::charge(closure.size());
        Self::Function(Rc::new(closure))
    }

    pub fn cell(value: Value) -> Self {
        heap::charge(heap::shared_size::<Variable>());
        Self::Cell(Rc::new(Variable { value: RefCell::new(value), header: Header::default() }))
    }

    #[inline]
    pub fn cell_get(&self) -> Value {
        match self {
            Self::Cell(variable) => variable.value.borrow().clone(),
            _ => Self::Nil,
        }
    }

    #[inline]
    pub fn cell_set(&self, value: Value) {
        if let Self::Cell(variable) = self {
            heap::note_store(variable, &value);
            variable.value.replace(value);
        }
    }
}

impl Closure {
    fn size(&self) -> usize {
        heap::shared_size::<Self>() + size_of_val(&*self.captures)
    }
}

impl Container for Closure {
    fn header(&self) -> &Header {
        &self.header
    }

    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        self.captures.iter().for_each(visit);
    }

    /// Captures are fixed, so a cycle through a closure is broken at one of its other members.
    fn sever(&self) {}
}

impl Drop for Closure {
    fn drop(&mut self) {
        heap::refund(self.size());
        heap::release(mem::take(&mut self.captures));
    }
}

impl Container for Variable {
    fn header(&self) -> &Header {
        &self.header
    }

    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.value.borrow());
    }

    fn sever(&self) {
        self.value.take();
    }
}

impl Drop for Variable {
    fn drop(&mut self) {
        heap::refund(heap::shared_size::<Self>());
        heap::release(self.value.take());
    }
}
