//! The part of Howl's library that is written in Howl.
//!
//! The files share one namespace. An exported `defun` is a library function, and the `;;` line above
//! it is its entry in the reference; the other `defun`s serve those and the compiler. A function is
//! compiled only into programs that reach it, and reports its errors at the program's call.
//! Where the parameters do not tell how it is called, the `;;` line reads `CALL | TAKES | MEANING`.
//!
//! The library has a few forms that programs lack:
//!
//! - `(%name argument…)` runs any operation of the table, and `(%is value "list array")` tests kinds.
//! - A parameter is `name`, `(name type)`, `(name type default)` or, last, `(name rest)`, which
//!   gathers the remaining arguments in a list.
//! - A type is a name, a quoted set of names, or `key`. Parameter types are enforced on entry.
//!   Callers trust the return type, so it has to be true.
//! - A parameter of type `handle` is named for its type, as in `(store handle)`. It is left to the
//!   primitive that opens the handle to check it.

macro_rules! sources {
    ($($topic:literal),* $(,)?) => {
        &[$((concat!($topic, ".howl"), include_str!(concat!("../howl/", $topic, ".howl")))),*]
    };
}

/// The name and text of each file.
pub const SOURCES: &[(&str, &str)] = sources![
    "console",
    "conversion",
    "dicts",
    "encoding",
    "failures",
    "files",
    "json",
    "lists",
    "methods",
    "numbers",
    "regex",
    "requests",
    "routing",
    "store_files",
    "store_locks",
    "stores",
    "strings",
    "tasks",
];
