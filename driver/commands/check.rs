//! `howlframe check`.

use crate::cli::{Check, CheckTarget, ErrorFormat};
use crate::console;
use crate::failure::{self, Outcome};
use crate::pipeline::{self, Checked, Warnings};
use crate::source::Source;
use howlframe_backend::Target;
use std::path::Path;

pub fn check(options: &Check, format: ErrorFormat) -> Outcome {
    let mut code = 0;
    for file in &options.files {
        match check_file(file, options, format) {
            Ok(()) => console::line(format_args!("OK: {}", file.display()))?,
            Err(failure) => code = code.max(failure.report(format)),
        }
    }
    failure::exit(code)
}

fn check_file(file: &Path, options: &Check, format: ErrorFormat) -> Outcome {
    let source = Source::read(file)?;
    let target = options.target.map(|target| match target {
        CheckTarget::Bytecode => Target::Bytecode,
        CheckTarget::Interpreter => Target::Interpreter,
        CheckTarget::Go => Target::Go,
        CheckTarget::Js => Target::JavaScript,
        CheckTarget::Wasm => Target::Wasm,
    });
    if source.is_artifact() && matches!(target, None | Some(Target::Bytecode)) {
        return pipeline::bytecode(&source, Checked::natural_entry).map(drop);
    }
    let warnings = if options.no_warnings { Warnings::Hidden } else { Warnings::Shown };
    let checked = pipeline::check(&source, warnings, target)?;
    checked.warnings().iter().for_each(|warning| warning.show(format));
    target.map_or(Ok(()), |target| checked.lower(checked.natural_entry(), target).map(drop))
}
