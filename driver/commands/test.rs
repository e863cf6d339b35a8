//! `howlframe test`. A file is built once, and each of its tests is a process of its own.

use crate::cli::{ErrorFormat, Test};
use crate::console;
use crate::failure::{self, Failure, Outcome};
use crate::hosts::{self, Job};
use crate::pipeline::{self, Warnings};
use crate::process::{self, Ending};
use crate::source::Source;
use std::path::Path;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

pub fn test(options: &Test, format: ErrorFormat) -> Outcome {
    options.policy.settings(options.target)?;
    options.target.check_toolchain()?;
    let mut tally = Tally::default();
    for file in &options.files {
        match test_file(file, options, format, &mut tally) {
            Err(errors @ Failure::Errors(_)) => {
                errors.report(format);
                console::line(format_args!("FAIL {}: does not compile", file.display()))?;
                tally.failed += 1;
            }
            outcome => outcome?,
        }
    }
    console::line(format_args!("{} passed, {} failed", tally.passed, tally.failed))?;
    failure::exit(u8::from(tally.failed > 0))
}

fn test_file(file: &Path, options: &Test, format: ErrorFormat, tally: &mut Tally) -> Outcome {
    if file == Path::new("-") {
        return Err(Failure::Usage("`test` takes files, not stdin".to_owned()));
    }
    let checked = pipeline::check(&Source::read(file)?, Warnings::Hidden, None)?;
    let tests = &checked.tree()?.tests;
    if tests.is_empty() {
        return Ok(());
    }
    let scratch = hosts::scratch_folder()?;
    let job = Job {
        file,
        policy: &options.policy,
        format,
        arguments: &[],
        tests: true,
        root: None,
        counts_steps: true,
    };
    let command = options.target.prepare(&job, scratch.path())?.map_err(|build| {
        console::write_error(build.stderr);
        Failure::Errors(Vec::new())
    })?;
    for (index, test) in tests.iter().enumerate() {
        let run = process::capture(&command.stdin_bytes(format!("{index}\n")), options.time_limit)?;
        let label = format!("{}: {}", file.display(), test.title);
        console::write(&run.stdout)?;
        match run.ending {
            Ending::Exited(0) => console::line(format_args!("PASS {label}"))?,
            Ending::Exited(1) => console::line(format_args!("FAIL {label}"))?,
            ending => console::line(format_args!("FAIL {label} ({ending})"))?,
        }
        console::write_error(&run.stderr);
        *if run.succeeded() { &mut tally.passed } else { &mut tally.failed } += 1;
    }
    Ok(())
}
