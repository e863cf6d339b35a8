//! Finding the cases at a path: a program, a manifest, or a folder of both.

use super::case::Case;
use super::{comments, manifest};
use crate::failure::{Failure, Outcome};
use crate::source::{Source, files_under, has_extension};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// What selects one case on the command line: `parity --case NAME PATH`.
#[derive(Clone, Debug)]
pub struct CaseId {
    /// The program or the manifest.
    pub path: PathBuf,
    pub name: String,
}

pub struct Found {
    pub id: CaseId,
    /// The case, or what is wrong with the way it is stated.
    pub case: Result<Case, String>,
}

/// The cases that `howlframe parity PATH` would run.
pub fn list_cases(path: &Path) -> Result<Vec<CaseId>, String> {
    let found = find(path).map_err(|failure| failure.to_string())?;
    Ok(found.into_iter().map(|found| found.id).collect())
}

pub fn find(path: &Path) -> Outcome<Vec<Found>> {
    if path.is_dir() {
        in_folder(path)
    } else if has_extension(path, "json") {
        manifest::read(path)
    } else {
        Ok(in_program(path)?.into_iter().collect())
    }
}

fn in_program(path: &Path) -> Outcome<Option<Found>> {
    if path == Path::new("-") || path.exists() && !path.is_file() {
        return Err(Failure::Usage(format!("{} is not a file or a folder", path.display())));
    }
    let id = CaseId { path: path.to_owned(), name: path.display().to_string() };
    Ok(comments::read(path, &Source::read(path)?.bytes).map(|case| Found { id, case }))
}

/// A program that a manifest in the folder uses runs on that manifest's terms only.
fn in_folder(folder: &Path) -> Outcome<Vec<Found>> {
    let (mut found, mut programs) = (Vec::new(), Vec::new());
    for path in files_under(folder)? {
        if has_extension(&path, "howl") {
            programs.push(path);
        } else if has_extension(&path, "json") && manifest::is_one(&path) {
            found.extend(manifest::read(&path)?);
        }
    }
    let cases = found.iter().filter_map(|found| found.case.as_ref().ok());
    let fixtures: HashSet<_> = cases.flat_map(|case| fs::canonicalize(&case.program)).collect();
    for path in programs {
        if !fs::canonicalize(&path).is_ok_and(|path| fixtures.contains(&path)) {
            found.extend(in_program(&path)?);
        }
    }
    Ok(found)
}
