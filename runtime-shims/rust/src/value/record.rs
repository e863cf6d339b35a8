//! Instances of structs.

use std::cell::{Ref, RefCell};
use std::mem;
use std::rc::Rc;

use super::Value;
use crate::heap::{self, Container, Header};

/// A struct's declaration. Two records are of one type when their shapes have the same `id`.
#[derive(Debug)]
pub struct Shape {
    pub id: u32,
    pub name: String,
    pub fields: Vec<String>,
}

pub struct Record {
    shape: Rc<Shape>,
    values: RefCell<Box<[Value]>>,
    header: Header,
}

impl Value {
    #[inline]
    pub fn record(shape: Rc<Shape>, values: Vec<Value>) -> Self {
        heap::charge(Record::size(&values));
        Self::Record(Rc::new(Record {
            shape,
            values: RefCell::new(values.into()),
            header: Header::default(),
        }))
    }

    #[inline(always)]
    pub fn set_field(&self, index: usize, value: Value) {
        if let Self::Record(record) = self
            && let Some(field) = record.values.borrow_mut().get_mut(index)
        {
            heap::note_store(record, &value);
            match (field, value) {
                (Self::Int(held), Self::Int(new)) => *held = new,
                (Self::Float(held), Self::Float(new)) => *held = new,
                (field, value) => *field = value,
            }
        }
    }
}

impl Record {
    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The field at `index`, or nil.
    #[inline]
    pub fn get(&self, index: usize) -> Value {
        self.values().get(index).cloned().unwrap_or_default()
    }

    /// The fields in declared order.
    #[inline]
    pub fn values(&self) -> Ref<'_, [Value]> {
        Ref::map(self.values.borrow(), |values| &**values)
    }

    fn size(values: &[Value]) -> usize {
        heap::shared_size::<Self>() + size_of_val(values)
    }
}

impl Container for Record {
    fn header(&self) -> &Header {
        &self.header
    }

    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        self.values().iter().for_each(visit);
    }

    fn sever(&self) {
        self.values.borrow_mut().fill(Value::Nil);
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let values = mem::take(self.values.get_mut());
        heap::refund(Self::size(&values));
        heap::release(values);
    }
}
