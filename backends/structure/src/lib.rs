//! What the source backends share: HFIR's graphs as loops and branches, names, literals and the
//! calling conventions.
//!
//! The structuring follows Norman Ramsey's "Beyond Relooper". It needs no `goto` and no dispatch loop.

mod code;
mod conditions;
mod fold;
mod layout;
mod marks;
mod module;
mod names;
mod scopes;
mod tidy;
mod tree;

pub use code::{Code, Precedence, has_operator, quoted, render};
pub use marks::{mark, unmark};
pub use module::{Dialect, Hidden, Maker, Module, ShimName};
pub use tree::*;
