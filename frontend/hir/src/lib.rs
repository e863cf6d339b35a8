//! The resolved and typed tree of a Howl program.

mod tree;

pub use tree::*;
