//! Dropping the contents of a container on a bounded stack, however long the chain behind them.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// Containers this deep inside the one being dropped wait until the stack has unwound.
const MAX_DEPTH: u32 = 48;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static ANY_WAITING: Cell<bool> = const { Cell::new(false) };
    static WAITING: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub(crate) fn release<T: Any>(contents: T) {
    let depth = DEPTH.get();
    if depth == MAX_DEPTH {
        return postpone(Box::new(contents));
    }
    DEPTH.set(depth + 1);
    drop(contents);
    if depth == 0 && ANY_WAITING.get() {
        drop_waiting();
    }
    DEPTH.set(depth);
}

#[cold]
fn postpone(contents: Box<dyn Any>) {
    WAITING.with_borrow_mut(|waiting| waiting.push(contents));
    ANY_WAITING.set(true);
}

#[cold]
fn drop_waiting() {
    while let Some(contents) = WAITING.with_borrow_mut(Vec::pop) {
        drop(contents);
    }
    ANY_WAITING.set(false);
}
