//! A value as two machine words.
//!
//! The compiler writes an enum field by field and copies it in one piece. A processor cannot hand
//! several recent stores to one load, and waits a dozen cycles for them instead; on calls of function
//! values that was most of the time. So the VM reads and writes whole words.
#![allow(unsafe_code)]

use howlframe_runtime::Value;
use std::mem::{MaybeUninit, transmute};

/// Owns a reference as the [`Value`] does, but leaks it if dropped.
pub(crate) struct Words([MaybeUninit<u64>; 2]);

impl Words {
    #[inline(always)]
    pub fn new(value: Value) -> Self {
        // SAFETY: the sizes match, and any bytes are a `MaybeUninit`.
        Self(unsafe { transmute::<Value, [MaybeUninit<u64>; 2]>(value) })
    }

    /// An int or a float of these bits. `kind` is any value of the same variant.
    #[inline(always)]
    fn number(kind: &Value, bits: u64) -> Self {
        // SAFETY: `Value` is `repr(u8)`, so it starts with its tag, and a number is its second word.
        let tag = unsafe { *std::ptr::from_ref(kind).cast::<u8>() };
        Self([
            MaybeUninit::new(u64::from_ne_bytes([tag, 0, 0, 0, 0, 0, 0, 0])),
            MaybeUninit::new(bits),
        ])
    }

    #[inline(always)]
    pub fn nil() -> Self {
        Self::number(const { &Value::Nil }, 0)
    }

    #[inline(always)]
    pub fn int(bits: u64) -> Self {
        Self::number(const { &Value::Int(0) }, bits)
    }

    #[inline(always)]
    pub fn float(bits: u64) -> Self {
        Self::number(const { &Value::Float(0.0) }, bits)
    }

    /// A clone.
    #[inline(always)]
    pub fn of(value: &Value) -> Self {
        value.retain();
        // SAFETY: the reference just counted is the copy's.
        unsafe { Self::read(value) }
    }

    /// # Safety
    /// As for [`std::ptr::read`]. Volatile only keeps the two loads from being merged.
    #[inline(always)]
    pub unsafe fn read(from: *const Value) -> Self {
        let from = from.cast::<MaybeUninit<u64>>();
        unsafe { Self([from.read_volatile(), from.add(1).read_volatile()]) }
    }

    /// # Safety
    /// As for [`std::ptr::write`].
    #[inline(always)]
    pub unsafe fn write(self, to: *mut Value) {
        let to = to.cast::<MaybeUninit<u64>>();
        unsafe {
            to.write_volatile(self.0[0]);
            to.add(1).write_volatile(self.0[1]);
        }
    }

    #[inline(always)]
    pub fn into_value(self) -> Value {
        // SAFETY: every way to make `Words` starts from a value's bytes.
        unsafe { transmute::<[MaybeUninit<u64>; 2], Value>(self.0) }
    }

    /// Out of line, and given its argument in registers.
    #[inline(never)]
    pub fn release(self) {
        self.into_value().release();
    }
}
