//! Keeps the documentation true: its examples run, its library reference is current, and everything
//! in that reference has a case.

mod coverage;
mod examples;
mod library;
mod reference;

use std::path::{Path, PathBuf};
use walkdir::WalkDir;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file with the extension under a folder of the repository, in order.
fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(repository().join(folder)).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}
