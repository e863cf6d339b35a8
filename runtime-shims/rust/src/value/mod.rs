//! Howl's values.
//!
//! Bytecode can be forged, so every view of a value of the wrong kind is empty, and every change to
//! one does nothing.

mod bytes;
mod closure;
mod dict;
mod handle;
mod record;
mod sequence;
mod string;
mod text_buffer;

use std::cell::Ref;
use std::ops::Deref;
use std::rc::Rc;
use std::{fmt, mem};

use howlframe_operations::Kinds;

use crate::heap::Container;

pub use bytes::Bytes;
pub use closure::{Closure, Variable};
pub use dict::Dict;
pub use handle::Handle;
pub use record::{Record, Shape};
pub use sequence::Sequence;
pub use string::Short;
pub use text_buffer::TextBuffer;

/// Its layout is fixed, with the variant in the first byte, so that the VM can move it as two words.
#[derive(Clone, Default)]
#[repr(u8)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Every string of up to [`Short::CAPACITY`] bytes.
    Short(Short),
    /// A longer string: that many bytes from the start of a buffer that only grows while shared.
    Text(u32, Rc<TextBuffer>),
    Bytes(Rc<Bytes>),
    /// That many items from the start of a buffer that only grows while shared.
    List(u32, Rc<Sequence>),
    Array(Rc<Sequence>),
    Dict(Rc<Dict>),
    Record(Rc<Record>),
    Function(Rc<Closure>),
    Handle(Rc<Handle>),
    /// A variable shared with a closure. It never reaches a primitive.
    Cell(Rc<Variable>),
}

const _: () = assert!(size_of::<Value>() == 16);

impl Value {
    /// Whether dropping it has anything to do.
    #[inline(always)]
    pub fn is_counted(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Short(_))
    }

    /// Counts one more reference, for a copy of the value's bits to own.
    #[inline(always)]
    pub fn retain(&self) {
        match self {
            Self::Nil | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Short(_) => {}
            Self::Text(_, shared) => mem::forget(Rc::clone(shared)),
            Self::Bytes(shared) => mem::forget(Rc::clone(shared)),
            Self::List(_, shared) => mem::forget(Rc::clone(shared)),
            Self::Array(shared) => mem::forget(Rc::clone(shared)),
            Self::Dict(shared) => mem::forget(Rc::clone(shared)),
            Self::Record(shared) => mem::forget(Rc::clone(shared)),
            Self::Function(shared) => mem::forget(Rc::clone(shared)),
            Self::Handle(shared) => mem::forget(Rc::clone(shared)),
            Self::Cell(shared) => mem::forget(Rc::clone(shared)),
        }
    }

    /// Drops it in line. The arms then fold into one count, where `drop` is a call and a jump table.
    #[inline(always)]
    pub fn release(self) {
        match self {
            Self::Nil | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Short(_) => {}
            Self::Text(_, shared) => drop(shared),
            Self::Bytes(shared) => drop(shared),
            Self::List(_, shared) => drop(shared),
            Self::Array(shared) => drop(shared),
            Self::Dict(shared) => drop(shared),
            Self::Record(shared) => drop(shared),
            Self::Function(shared) => drop(shared),
            Self::Handle(shared) => drop(shared),
            Self::Cell(shared) => drop(shared),
        }
    }

    #[inline]
    pub fn kind(&self) -> Kinds {
        match self {
            Self::Nil => Kinds::NIL,
            Self::Bool(_) => Kinds::BOOL,
            Self::Int(_) => Kinds::INT,
            Self::Float(_) => Kinds::FLOAT,
            Self::Short(_) | Self::Text(..) => Kinds::STRING,
            Self::Bytes(_) => Kinds::BYTES,
            Self::List(..) => Kinds::LIST,
            Self::Array(_) => Kinds::ARRAY,
            Self::Dict(_) => Kinds::DICT,
            Self::Record(_) => Kinds::STRUCT,
            Self::Function(_) => Kinds::FUNCTION,
            Self::Handle(_) => Kinds::HANDLE,
            Self::Cell(_) => Kinds::NEVER,
        }
    }

    /// Whether the value's kind is one of `kinds`.
    #[inline]
    pub fn is(&self, kinds: Kinds) -> bool {
        kinds.intersects(self.kind())
    }

    /// What `type_of` gives.
    pub fn type_name(&self) -> &str {
        match self {
            Self::Record(record) => &record.shape().name,
            Self::Handle(handle) => handle.name,
            _ => self.kind().names().next().unwrap_or("cell"),
        }
    }

    #[inline]
    pub(crate) fn is_container(&self) -> bool {
        matches!(
            self,
            Self::List(..)
                | Self::Array(_)
                | Self::Dict(_)
                | Self::Record(_)
                | Self::Function(_)
                | Self::Cell(_)
        )
    }

    pub(crate) fn container(&self) -> Option<Rc<dyn Container>> {
        match self {
            Self::List(_, sequence) | Self::Array(sequence) => Some(sequence.clone()),
            Self::Dict(dict) => Some(dict.clone()),
            Self::Record(record) => Some(record.clone()),
            Self::Function(closure) => Some(closure.clone()),
            Self::Cell(variable) => Some(variable.clone()),
            Self::Nil
            | Self::Bool(_)
            | Self::Int(_)
            | Self::Float(_)
            | Self::Short(_)
            | Self::Text(..)
            | Self::Bytes(_)
            | Self::Handle(_) => None,
        }
    }
}

/// Containers show only their type, since they may be cyclic.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
            Self::Short(_) | Self::Text(..) => self.text().fmt(f),
            _ => f.write_str(self.type_name()),
        }
    }
}

/// A look at the text or the items of a value. An array must not be changed while one is open.
pub enum View<'a, T: ?Sized> {
    Plain(&'a T),
    Shared(Ref<'a, T>),
}

impl<T: ?Sized> Deref for View<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Plain(contents) => contents,
            Self::Shared(contents) => contents,
        }
    }
}
