//! Handles: things of the host's that a program can hold and pass on, but not look into.

use std::any::Any;
use std::rc::Rc;

use super::Value;

/// The cycle collector does not look into the payload, so that must not lead back to the handle.
pub struct Handle {
    pub(super) name: &'static str,
    payload: Box<dyn Any>,
}

impl Value {
    /// A handle that equals no other. `name` is what `type_of` gives.
    pub fn handle(name: &'static str, payload: impl Any) -> Self {
        Self::Handle(Rc::new(Handle { name, payload: Box::new(payload) }))
    }

    /// The payload, if this is a handle to a `T`. Each name has a payload type of its own.
    pub fn payload<T: Any>(&self) -> Option<&T> {
        match self {
            Self::Handle(handle) => handle.payload.downcast_ref(),
            _ => None,
        }
    }
}
