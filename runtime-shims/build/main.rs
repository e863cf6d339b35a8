//! Splits the Go and JavaScript runtimes into top-level declarations, and links each to those that
//! it mentions.

mod file;
mod go;
mod javascript;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;
use std::{env, fs, io};

use file::{Declaration, File};
use proc_macro2::TokenStream;
use quote::quote;

fn main() {
    if let Err(error) = generate() {
        println!("cargo::error={error}");
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let go = runtime(&go::declarations(&read("go", ".go")?)?)?;
    let javascript = runtime(&javascript::declarations(&read("javascript", ".js")?)?)?;
    let folder = env::var("OUT_DIR")?;
    fs::write(Path::new(&folder).join("go.rs"), go.to_string())?;
    fs::write(Path::new(&folder).join("javascript.rs"), javascript.to_string())?;
    Ok(())
}

/// The source files of a runtime, by name.
fn read(folder: &str, extension: &str) -> io::Result<Vec<File>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = format!("{folder}/{}", entry?.file_name().display());
        if path.ends_with(extension) && !path.ends_with("_test.go") {
            files.push(File { source: fs::read_to_string(&path)?, path });
        }
    }
    files.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(files)
}

/// The expression for the `Runtime` of these declarations.
fn runtime(declarations: &[Declaration]) -> Result<TokenStream, String> {
    let mut names = BTreeMap::new();
    for (index, declaration) in declarations.iter().enumerate().filter(|(_, it)| !it.is_method) {
        if let Some(first) = names.insert(declaration.name, index) {
            let Declaration { name, place, .. } = declaration;
            return Err(format!(
                "{place}: `{name}` is also declared at {}",
                declarations[first].place
            ));
        }
    }
    let parts =
        declarations.iter().map(|Declaration { name, source, references, imports, .. }| {
            let mentioned = references.iter().filter_map(|name| names.get(name).copied());
            let with_methods = (0..declarations.len()).filter(|&at| declarations[at].name == *name);
            let needs: BTreeSet<usize> = mentioned.chain(with_methods).collect();
            quote!(Part { source: #source, needs: &[#(#needs),*], imports: &[#(#imports),*] })
        });
    let imports = declarations.iter().flat_map(|declaration| &declaration.imports);
    let packages: BTreeSet<&str> = imports.map(|path| go::package_name(path)).collect();
    let entries = names.iter().map(|(name, index)| quote!((#name, #index)));
    Ok(quote! {
        Runtime { parts: &[#(#parts),*], names: &[#(#entries),*], packages: &[#(#packages),*] }
    })
}
