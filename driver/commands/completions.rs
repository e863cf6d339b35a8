//! `howlframe completions`.

use crate::cli::Cli;
use crate::console;
use crate::failure::Outcome;
use clap::CommandFactory;
use clap_complete::Shell;

pub fn completions(shell: Shell) -> Outcome {
    // The generator panics if its writer fails, so it is not given stdout.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "howlframe", &mut script);
    console::write(&script)
}
