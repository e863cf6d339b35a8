//! `howlframe run`.

use super::entry;
use crate::cli::{ErrorFormat, Run};
use crate::deadline::Supervisor;
use crate::failure::{self, Failure, Outcome};
use crate::hosts::Host;
use crate::pipeline::{self, Limits, Warnings};
use crate::source::Source;
use crate::toolchain::{self, Platform, Tool};
use crate::{console, process};
use howlframe_backend::Target;
use howlframe_bytecode::VerifiedProgram;
use howlframe_hfir::Verified;
use howlframe_operations::{ErrorClass, Family};
use howlframe_runtime::Settings;
use std::ffi::OsString;
use std::path::Path;

/// Enough of the end of stderr to hold an uncaught denial.
const TAIL_BYTES: usize = 8192;

/// A program that only has to be started.
enum Ready {
    Bytecode(VerifiedProgram),
    Interpreted(Verified),
    Generated { command: Vec<OsString>, needs_grants: bool },
}

pub fn run(options: &Run, format: ErrorFormat) -> Outcome {
    let supervisor = options.deadline.map(|_| Supervisor::of_this_process());
    let (file, arguments) = options.program.split_first().expect("clap requires the file");
    let arguments = arguments.strip_prefix(&["--".into()]).unwrap_or(arguments);
    let settings = Settings {
        arguments: arguments.iter().map(|it| it.to_string_lossy().into_owned()).collect(),
        deadline: options.deadline,
        ..options.policy.settings(options.target)?
    };
    let ready = prepare(&Source::read(Path::new(file))?, options)?;
    supervisor.map_or(Ok(()), Supervisor::start_clock)?;

    let gives_hints = || format == ErrorFormat::Text && console::is_attended();
    let mut outcome = match ready {
        Ready::Bytecode(program) => {
            pipeline::execute(settings, format, |host, log| howlframe_vm::run(&program, host, log))
        }
        Ready::Interpreted(program) => pipeline::execute(settings, format, |host, log| {
            howlframe_interpreter::run(&program, host, log)
        }),
        Ready::Generated { mut command, needs_grants } => {
            command.extend(settings.arguments.iter().map(OsString::from));
            let command = duct::cmd(&command[0], &command[1..]);
            let command = options.policy.export(command, format, options.deadline);
            return match needs_grants && gives_hints() {
                true => run_watched(&command),
                false => process::become_command(&command),
            };
        }
    };
    if let Err(Failure::Errors(reports)) = &mut outcome
        && gives_hints()
    {
        reports.iter_mut().for_each(|report| report.text += &denial_hint(&report.text));
    }
    outcome
}

fn prepare(source: &Source, options: &Run) -> Outcome<Ready> {
    let target = options.target.target();
    if target == Target::Bytecode {
        return pipeline::bytecode(source, |_| entry(options.tests)).map(Ready::Bytecode);
    }
    let limits = Limits {
        max_steps: Some(options.policy.max_instructions),
        no_collections: options.policy.no_collections,
    };
    let checked = pipeline::check(source, Warnings::Hidden, Some(target))?;
    let compiled = checked.compile(entry(options.tests), target, limits)?;
    if !options.target.is_generated() {
        return Ok(Ready::Interpreted(compiled));
    }
    let files = checked.emit(&compiled, target, limits)?;
    let command = if options.target == Host::Go {
        vec![toolchain::build_go(&files, &Platform::default())?.into()]
    } else {
        vec![Tool::Node.locate()?.into(), toolchain::store_script(&files[0].contents)?.into()]
    };
    let needs_grants = !howlframe_hfir::effect_sites(&compiled).is_empty();
    Ok(Ready::Generated { command, needs_grants })
}

/// Runs a generated program with its stderr passing through here, to see how it ends.
fn run_watched(command: &duct::Expression) -> Outcome {
    let mut tail = Vec::new();
    let code = process::watch_stderr(command, |piece| {
        console::write_error(piece);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
        tail.extend(piece);
    })?;
    if code == 1 {
        console::write_error(denial_hint(&String::from_utf8_lossy(&tail)));
    }
    failure::exit(code)
}

/// The lines to add if the last error in `stderr` is for want of a grant. They are made from the
/// family alone, so they cannot give away a path, a key or a URL.
fn denial_hint(stderr: &str) -> String {
    let denial = format!("{}]: capability denied: ", ErrorClass::CapabilityDenied);
    let family = stderr
        .rsplit_once("error[")
        .and_then(|(_, error)| Family::from_name(error.strip_prefix(&denial)?.lines().next()?));
    family.map_or_else(String::new, |family| {
        format!(
            "hint: to allow this, pass `--allow-caps {family}` before the file\n      \
             `howlframe inspect FILE --caps` lists the narrowest grants that will do\n"
        )
    })
}
