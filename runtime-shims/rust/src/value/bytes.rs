//! Immutable bytes.

use std::rc::Rc;

use super::Value;
use crate::heap;

pub struct Bytes(Box<[u8]>);

impl Drop for Bytes {
    fn drop(&mut self) {
        heap::refund(heap::shared_size::<Self>() + self.0.len());
    }
}

impl Value {
    pub fn bytes(data: impl Into<Box<[u8]>>) -> Self {
        let data = data.into();
        heap::charge(heap::shared_size::<Bytes>() + data.len());
        Self::Bytes(Rc::new(Bytes(data)))
    }

    /// The contents of bytes.
    #[inline]
    pub fn octets(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => &bytes.0,
            _ => &[],
        }
    }
}
