//! Howl's values, primitives and effects in Rust.

mod fault;
mod grants;
pub mod heap;
mod host;
mod http;
pub mod limits;
pub mod primitives;
mod server;
mod store;
pub mod text_form;
mod value;

pub use fault::{Fault, FaultKind};
pub use grants::{GrantError, Grants};
pub use host::{Capture, Host, Inbox, OnEnd, Settings, Task, Turn, Wait, depth_exceeded};
pub use http::Url;
pub use value::{
    Bytes, Closure, Dict, Handle, Record, Sequence, Shape, Short, TextBuffer, Value, Variable, View,
};
