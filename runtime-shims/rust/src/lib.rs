//! Howl's values, primitives and effects in Rust.

mod fault;
pub mod heap;
pub mod limits;
pub mod primitives;
pub mod text_form;
mod value;

pub use fault::{Fault, FaultKind};
pub use value::{Bytes, Closure, Dict, Record, Sequence, Shape, Short, TextBuffer, Value, Variable, View};
