//! The line on a terminal that says how far a run has come. Elsewhere nothing is drawn.

use super::visible;
use crate::console;
use crate::failure::Outcome;
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::time::Duration;

/// Dropping it clears the line.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(cases: usize) -> Self {
        let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} {elapsed} {wide_msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::new(cases as u64).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self(bar)
    }

    /// Names the case while `work` runs, and then counts it.
    pub fn during<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        self.0.set_message(visible::text(name));
        let product = work();
        self.0.inc(1);
        product
    }

    /// Writes to stdout, which may be the same terminal.
    pub fn line(&self, text: impl Display) -> Outcome {
        self.0.suspend(|| console::line(text))
    }
}
