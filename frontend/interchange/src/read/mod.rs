//! Reads a document, in stages that each rely on the ones before:
//!
//! 1. [`declarations`], [`order`] and [`body`] resolve every id and check every operand and edge.
//! 2. [`rules`] refuses what is well typed and still cannot be run faithfully.
//! 3. [`collections`] and [`checks`] add the run-time checks that the document cannot waive.
//! 4. The verifier has the last word, as it has on a program from source.

mod body;
mod checks;
mod collections;
mod declarations;
mod library;
mod order;
mod rules;

use crate::document::{Document, Root};
use crate::{ABI, Cause, MAX_BYTES, Refusal, Result};
use declarations::Declarations;
use howlframe_hfir::{Program, Verified, insert_casts, verify};
use serde::Deserialize;

/// The program of a document, as if it had just been lowered.
pub fn read(bytes: &[u8]) -> Result<(Verified, Root)> {
    let document = parse(bytes)?;
    let mut program = build(&document)?;
    rules::check(&program, document.root)?;
    collections::admit(&mut program);
    checks::insert(&mut program);
    insert_casts(&mut program);
    Ok((verify(program).map_err(Refusal::malformed)?, document.root))
}

fn build(document: &Document) -> Result<Program> {
    let (mut declarations, mut program) = Declarations::new(document)?;
    for (id, written) in program.functions.keys().zip(&document.functions) {
        program.functions[id] = body::read(&mut declarations, &program, id, written)
            .map_err(|refusal| refusal.within(format_args!("function `{}`", written.id)))?;
    }
    program.places = declarations.places.into();
    Ok(program)
}

fn parse(bytes: &[u8]) -> Result<Document> {
    if bytes.len() > MAX_BYTES {
        let message = format_args!("HFIR JSON holds at most {} MiB", MAX_BYTES >> 20);
        return Err(Refusal::new(Cause::Limit, message));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match serde_json::from_slice::<Document>(bytes) {
        Ok(document) if document.abi == ABI => Ok(document),
        Ok(_) => Err(foreign(None)),
        // Another version may have any shape, and its version is then the thing to report.
        Err(error) => Err(match serde_json::from_slice::<Header>(bytes) {
            Ok(header) if header.abi.as_deref() == Some(ABI) => Refusal::malformed(error),
            other => foreign(other.err().filter(|error| !error.is_data())),
        }),
    }
}

#[derive(Deserialize)]
struct Header {
    abi: Option<String>,
}

fn foreign(syntax_error: Option<serde_json::Error>) -> Refusal {
    let message = match syntax_error {
        Some(error) => format!("this is not JSON: {error}"),
        None => format!("this is not HFIR that this release reads: its `abi` must be \"{ABI}\""),
    };
    Refusal::new(Cause::Foreign, message)
}
