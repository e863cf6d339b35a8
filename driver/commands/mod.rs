//! The commands that work on one program at a time.

mod build;
mod check;
mod inspect;
mod run;
mod test;

pub use build::build;
pub use check::check;
pub use inspect::inspect;
pub use run::run;
pub use test::test;

use howlframe_lowering::Entry;

/// What the hidden `--tests` option selects.
fn entry(tests: bool) -> Entry {
    if tests { Entry::Tests } else { Entry::Main }
}
