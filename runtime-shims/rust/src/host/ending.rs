//! What has to happen however the program ends.

use super::Host;
use crate::{Fault, FaultKind, server};

pub(super) type ExitHook = Box<dyn FnOnce() -> Result<(), Fault>>;

impl Host {
    pub(crate) fn at_exit(&mut self, hook: impl FnOnce() -> Result<(), Fault> + 'static) {
        self.exit_hooks.push(Box::new(hook));
    }

    /// Runs the exit hooks in order, reports each failure, and tells whether there was none.
    pub fn clean_up(self) -> bool {
        let mut is_clean = true;
        for fault in self.exit_hooks.into_iter().filter_map(|hook| hook().err()) {
            if let FaultKind::Error { class, message } = fault.kind() {
                self.output.write_error(format!("error[{class}]: {message}\n").as_bytes());
            }
            is_clean = false;
        }
        server::send_last_response(&self.task.local);
        is_clean
    }
}
