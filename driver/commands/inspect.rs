//! `howlframe inspect`.

use crate::cli::Inspect;
use crate::failure::Outcome;
use crate::pipeline::{self, Checked, Limits, Warnings};
use crate::source::Source;
use crate::{capabilities, console};
use howlframe_backend::Target;

pub fn inspect(options: &Inspect) -> Outcome {
    console::line(describe(&Source::read(&options.file)?, options)?.trim_end())
}

fn describe(source: &Source, options: &Inspect) -> Outcome<String> {
    let view = &options.view;
    if view.bytecode {
        return Ok(pipeline::bytecode(source, Checked::natural_entry)?.to_string());
    }
    let checked = pipeline::check(source, Warnings::Hidden, None)?;
    if view.hir {
        return Ok(checked.tree()?.to_string());
    }
    if options.unoptimised {
        return Ok(checked.lower(checked.natural_entry(), Target::Bytecode)?.to_string());
    }
    let compiled = checked.compile(checked.natural_entry(), Target::Bytecode, Limits::default())?;
    Ok(if view.caps {
        capabilities::describe(howlframe_hfir::effect_sites(&compiled))
    } else if view.ownership {
        howlframe_hfir::ownership_text(&compiled)
    } else {
        compiled.to_string()
    })
}
