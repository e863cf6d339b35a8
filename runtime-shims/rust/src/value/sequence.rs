//! The buffer behind lists and arrays.

use std::cell::{Ref, RefCell};
use std::mem;
use std::rc::Rc;

use super::{Value, View};
use crate::heap::{self, Container, Header};
use crate::{Fault, limits};

const ITEM_BYTES: usize = size_of::<Value>();

pub struct Sequence {
    items: RefCell<Vec<Value>>,
    header: Header,
}

impl Value {
    #[inline]
    pub fn list(items: Vec<Value>) -> Self {
        Self::List(items.len() as u32, Sequence::new(items))
    }

    #[inline]
    pub fn array(items: Vec<Value>) -> Self {
        Self::Array(Sequence::new(items))
    }

    /// The items of a list or an array.
    #[inline]
    pub fn items(&self) -> View<'_, [Value]> {
        match self {
            Self::List(length, buffer) => {
                View::Shared(Ref::map(buffer.items(), |items| &items[..*length as usize]))
            }
            Self::Array(buffer) => View::Shared(buffer.items()),
            _ => View::Plain(&[]),
        }
    }

    /// Readies a list for `count` more items: gives a buffer with room that ends where the list does.
    /// That is the list's own, unless another holder has already appended to it.
    #[inline]
    pub(crate) fn into_open_buffer(self, count: usize) -> Result<Rc<Sequence>, Fault> {
        let buffer = match self {
            Self::List(length, buffer) if length as usize == buffer.len() => buffer,
            other => other.reopen(count)?,
        };
        buffer.reserve(count)?;
        Ok(buffer)
    }

    #[inline(never)]
    fn reopen(self, count: usize) -> Result<Rc<Sequence>, Fault> {
        match self {
            Self::List(length, buffer) if Rc::strong_count(&buffer) == 1 => {
                buffer.items.borrow_mut().truncate(length as usize);
                Ok(buffer)
            }
            shared => {
                let items = shared.items();
                limits::admit_items(items.len() + count)?;
                let mut copy = Vec::with_capacity(items.len() + count);
                copy.extend_from_slice(&items);
                Ok(Sequence::new(copy))
            }
        }
    }
}

impl Sequence {
    #[inline]
    fn new(items: Vec<Value>) -> Rc<Self> {
        heap::charge(heap::shared_size::<Self>() + items.capacity() * ITEM_BYTES);
        Rc::new(Self { items: RefCell::new(items), header: Header::default() })
    }

    /// Every item of the buffer, of which a list may hold only the first few.
    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.items.borrow(), Vec::as_slice)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.items.borrow().len()
    }

    /// Makes room for `count` more items.
    #[inline]
    pub(crate) fn reserve(&self, count: usize) -> Result<(), Fault> {
        let (length, capacity) = (self.len(), self.items.borrow().capacity());
        if length + count > capacity.min(limits::MAX_ITEMS) {
            self.grow(length + count, capacity)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn grow(&self, needed: usize, capacity: usize) -> Result<(), Fault> {
        if needed > limits::MAX_ITEMS {
            return Err(limits::too_many_items());
        }
        let additional =
            heap::grown_capacity(capacity, needed, limits::MAX_ITEMS, ITEM_BYTES)? - self.len();
        let mut items = self.items.borrow_mut();
        items.reserve_exact(additional);
        heap::charge((items.capacity() - capacity) * ITEM_BYTES);
        Ok(())
    }

    /// Adds an item for which room has been made.
    #[inline]
    pub(crate) fn push(self: &Rc<Self>, value: Value) {
        heap::note_store(self, &value);
        self.items.borrow_mut().push(value);
    }

    /// The list of all the items and then `more`, for which room has been made.
    #[inline]
    pub(crate) fn into_list(self: Rc<Self>, more: impl IntoIterator<Item = Value>) -> Value {
        // Nothing refers to a buffer that only this call holds, so it cannot close a cycle.
        let shared = Rc::strong_count(&self) > 1;
        for value in more {
            if shared {
                heap::note_store(&self, &value);
            }
            self.items.borrow_mut().push(value);
        }
        Value::List(self.len() as u32, self)
    }

    /// Replaces the item at `index`, and tells whether there was one.
    #[inline]
    pub(crate) fn set(self: &Rc<Self>, index: usize, value: Value) -> bool {
        heap::note_store(self, &value);
        self.items.borrow_mut().get_mut(index).map(|item| *item = value).is_some()
    }

    /// Looks at or changes the item at `index` in a way that stores no container.
    #[inline(always)]
    pub(crate) fn with_item<T>(
        &self,
        index: i64,
        act: impl FnOnce(&mut Value) -> Option<T>,
    ) -> Option<T> {
        self.items.try_borrow_mut().ok()?.get_mut(index as usize).and_then(act)
    }

    #[inline]
    pub(crate) fn pop(&self) -> Option<Value> {
        self.items.borrow_mut().pop()
    }

    pub(crate) fn clear(&self) {
        let items = self.items.take();
        heap::refund(items.capacity() * ITEM_BYTES);
    }
}

impl Container for Sequence {
    fn header(&self) -> &Header {
        &self.header
    }

    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        self.items().iter().for_each(visit);
    }

    fn sever(&self) {
        self.clear();
    }
}

impl Drop for Sequence {
    fn drop(&mut self) {
        let items = mem::take(self.items.get_mut());
        heap::refund(heap::shared_size::<Self>() + items.capacity() * ITEM_BYTES);
        heap::release(items);
    }
}
