//! `howlframe fmt`.

use crate::cli::{ErrorFormat, Fmt};
use crate::failure::{self, Failure, Outcome};
use crate::source::{self, Source};
use crate::{console, output, pipeline};
use howlframe_syntax::SourceMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

pub fn fmt(options: &Fmt, format: ErrorFormat) -> Outcome {
    if options.paths.is_empty() {
        return match io::stdin().is_terminal() {
            true => Err(Failure::Usage("name the files or folders to format".to_owned())),
            false => format_file(Path::new("-"), options.check),
        };
    }
    let mut code = 0;
    let mut note = |failure: Failure| code = code.max(failure.report(format));
    for path in &options.paths {
        for file in files_at(path).map_err(&mut note).unwrap_or_default() {
            format_file(&file, options.check).unwrap_or_else(&mut note);
        }
    }
    failure::exit(code)
}

fn files_at(path: &Path) -> Outcome<Vec<PathBuf>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = source::files_under(path)?;
    files.retain(|file| source::has_extension(file, "howl"));
    Ok(files)
}

fn format_file(path: &Path, check: bool) -> Outcome {
    let is_stdin = path == Path::new("-");
    if !is_stdin && path.exists() && !path.is_file() {
        let why = io::Error::other("it is not a regular file");
        return Err(Failure::io(format!("format {}", path.display()), why));
    }
    let source = Source::read(path)?;
    let name = if is_stdin { source.file_name() } else { path.display().to_string() };
    let mut sources = SourceMap::default();
    let formatted = howlframe_syntax::decode(&name, &source.bytes, &mut sources)
        .map_err(|error| vec![error])
        .and_then(|file| howlframe_syntax::format(&sources, file))
        .map_err(|errors| Failure::Errors(pipeline::reports(&errors, &sources)))?;
    let differs = formatted.as_bytes() != source.bytes;
    match (check, is_stdin, differs) {
        (true, _, true) => console::line(name).and(failure::exit(1)),
        (false, true, _) => console::write(formatted.as_bytes()),
        (false, false, true) => output::rewrite(path, formatted.as_bytes()),
        (_, _, false) => Ok(()),
    }
}
