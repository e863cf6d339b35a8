//! The `go` and `node` on `PATH`, and what is built for them.

use crate::failure::{Failure, Outcome};
use crate::{cache, process};
use howlframe_backend::OutputFile;
use howlframe_operations::ErrorClass;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

/// Go's first build for a platform compiles its standard library too.
pub const BUILD_TIME_LIMIT: Duration = Duration::from_mins(15);

/// Programs report their own errors, so symbols and debug data would only slow the build.
const GO_FLAGS: &[&str] =
    &["-trimpath", "-buildvcs=false", "-gcflags=-dwarf=false", "-ldflags=-s -w"];

/// Keeps the user's own Go set-up out of the build. An empty variable counts as unset.
const GO_ENVIRONMENT: &[(&str, &str)] = &[
    ("CGO_ENABLED", "0"),
    ("GO111MODULE", "on"),
    ("GOENV", "off"),
    ("GOEXPERIMENT", ""),
    ("GOFLAGS", ""),
    ("GOPROXY", "off"),
    ("GOTOOLCHAIN", "local"),
    ("GOWORK", "off"),
    // The compiler and the linker are short-lived, and collecting less makes them faster.
    ("GOGC", "400"),
];

/// The variables that choose a processor's feature level, which are the user's to set.
const GO_FEATURE_LEVELS: &[&str] = &[
    "GO386",
    "GOAMD64",
    "GOARM",
    "GOARM64",
    "GOMIPS",
    "GOMIPS64",
    "GOPPC64",
    "GORISCV64",
    "GOWASM",
];

#[derive(Clone, Copy, Debug)]
pub enum Tool {
    Go,
    Node,
}

impl Tool {
    /// The tool's absolute path, or a `BACKEND_UNSUPPORTED` that says how to get it.
    pub fn locate(self) -> Outcome<PathBuf> {
        let (name, wanted) = match self {
            Self::Go => ("go", "Go 1.21 or later from https://go.dev/dl/"),
            Self::Node => ("node", "Node.js 20.16 or later from https://nodejs.org/"),
        };
        which::which(name).ok().and_then(|path| path::absolute(path).ok()).ok_or_else(|| {
            let message = format!("`{name}` is not on PATH; install {wanted}");
            Failure::error(ErrorClass::BackendUnsupported, message)
        })
    }
}

/// What an executable is for, in Go's names. Empty means this machine.
#[derive(Default)]
pub struct Platform<'a> {
    pub os: &'a str,
    pub arch: &'a str,
}

/// The cached executable of a Go module.
pub fn build_go(files: &[OutputFile], platform: &Platform) -> Outcome<PathBuf> {
    let go = Tool::Go.locate()?;
    let facts = fs::metadata(&go).map_err(|error| Failure::io("examine `go`", error))?;
    let levels: Vec<_> = GO_FEATURE_LEVELS.iter().map(env::var_os).collect();
    let Platform { os, arch } = platform;
    let recipe = (os, arch, levels, GO_FLAGS, GO_ENVIRONMENT, facts.len(), facts.mtime());
    let recipe = format!("{recipe:?}");
    let sources = files.iter().flat_map(|file| [file.name.as_bytes(), &file.contents]);
    let ingredients = [go.as_os_str().as_bytes(), recipe.as_bytes()].into_iter().chain(sources);
    cache::entry(ingredients, "bin", |workshop, product| {
        files.iter().try_for_each(|file| write(&workshop.join(&file.name), &file.contents))?;
        let mut arguments = vec!["build".into(), "-o".into(), OsString::from(product)];
        arguments.extend(GO_FLAGS.iter().map(OsString::from));
        let command = duct::cmd(&go, arguments).dir(workshop).env("GOOS", os).env("GOARCH", arch);
        // An interrupted `go` leaves its own temporary folder, which so goes with the workshop.
        let command = command.env("GOTMPDIR", workshop);
        let command = GO_ENVIRONMENT.iter().fold(command, |it, (name, value)| it.env(name, value));
        let build = process::capture(&command, BUILD_TIME_LIMIT)?;
        let complaint = String::from_utf8_lossy(&build.stderr);
        if build.succeeded() {
            Ok(())
        } else if complaint.contains("unsupported GOOS/GOARCH pair") {
            Err(Failure::Usage(format!(
                "{}; `go tool dist list` shows the pairs that --os and --arch take",
                complaint.trim()
            )))
        } else {
            let message = format!("`go build` {}:\n{}", build.ending, complaint.trim_end());
            Err(Failure::error(ErrorClass::BackendUnsupported, message))
        }
    })
}

/// A cached file that holds the script, for `node` to run.
pub fn store_script(script: &[u8]) -> Outcome<PathBuf> {
    cache::entry([script], "cjs", |_, product| write(product, script))
}

fn write(path: &Path, contents: &[u8]) -> Outcome {
    fs::write(path, contents)
        .map_err(|error| Failure::io(format!("write {}", path.display()), error))
}
