//! The commands that need no folder of their own.

mod build;
mod check;
mod completions;
mod explain;
mod fmt;
mod inspect;
mod run;
mod test;

pub use build::build;
pub use check::check;
pub use completions::completions;
pub use explain::explain;
pub use fmt::fmt;
pub use inspect::inspect;
pub use run::run;
pub use test::test;

use howlframe_lowering::Entry;

/// What the hidden `--tests` option selects.
fn entry(tests: bool) -> Entry {
    if tests { Entry::Tests } else { Entry::Main }
}
