//! The count of live bytes, and the freeing that reference counts alone cannot do.
//!
//! Values never leave the thread that made them, so each thread has a heap of its own.

mod cycles;
mod release;

use std::cell::Cell;

use howlframe_operations::ErrorClass;

use crate::Fault;

pub(crate) use cycles::{Container, Header, note_store};
pub use cycles::{collect, collect_if_due};
pub(crate) use release::release;

thread_local! {
    static LIVE: Cell<usize> = const { Cell::new(0) };
    static LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Sets the most that [`live_bytes`] may be.
pub fn set_limit(bytes: u64) {
    LIMIT.set(usize::try_from(bytes).unwrap_or(usize::MAX));
}

/// The bytes that values hold, counting cycles that have not been collected yet.
pub fn live_bytes() -> u64 {
    LIVE.get() as u64
}

/// Fails if the values that the program can still reach exceed the limit.
pub fn check() -> Result<(), Fault> {
    reserve(0)
}

/// Fails if `bytes` more would exceed the limit.
#[inline]
pub fn reserve(bytes: usize) -> Result<(), Fault> {
    if fits(bytes) { Ok(()) } else { make_room(bytes) }
}

#[inline]
fn fits(bytes: usize) -> bool {
    LIVE.get().saturating_add(bytes) <= LIMIT.get()
}

#[cold]
#[inline(never)]
fn make_room(bytes: usize) -> Result<(), Fault> {
    collect();
    if fits(bytes) {
        return Ok(());
    }
    let message =
        format!("memory limit of {} bytes exceeded; raise it with --max-memory-bytes", LIMIT.get());
    Err(Fault::error(ErrorClass::LimitExceeded, message))
}

#[inline]
pub(crate) fn charge(bytes: usize) {
    LIVE.set(LIVE.get() + bytes);
}

#[inline]
pub(crate) fn refund(bytes: usize) {
    LIVE.set(LIVE.get() - bytes);
}

/// The size of the allocation behind an `Rc<T>`.
pub(crate) const fn shared_size<T>() -> usize {
    size_of::<T>() + 2 * size_of::<usize>()
}

/// The capacity, in units of `unit` bytes, to which a buffer grows so as to hold `needed`: double
/// where the limits allow it, so that growth is amortised, and less where they do not.
pub(crate) fn grown_capacity(
    capacity: usize,
    needed: usize,
    most: usize,
    unit: usize,
) -> Result<usize, Fault> {
    let doubled = (capacity * 2).max(4).min(most).max(needed);
    if fits((doubled - capacity) * unit) {
        return Ok(doubled);
    }
    reserve((needed - capacity) * unit)?;
    let affordable = capacity + (LIMIT.get() - LIVE.get()) / unit;
    Ok(needed.midpoint(affordable).min(doubled))
}
