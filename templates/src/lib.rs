//! The shells of the files that HowlFrame generates. They hold no logic of a program. Those for
//! source code escape nothing: every field is source code already.

pub mod report;

pub use askama::Template;

#[derive(Template)]
#[template(path = "main.go.j2", escape = "none", syntax = "source")]
pub struct MainGo<'a> {
    pub imports: &'a [&'a str],
    pub sites: &'a [Site],
    /// 0 if steps are not counted.
    pub max_steps: u64,
    pub program: &'a str,
    pub runtime: &'a str,
}

#[derive(Template)]
#[template(path = "go.mod.j2", escape = "none", syntax = "source")]
pub struct GoMod;

#[derive(Template)]
#[template(path = "app.js.j2", escape = "none", syntax = "source")]
pub struct AppJs<'a> {
    pub sites: &'a [Site],
    /// 0 if steps are not counted.
    pub max_steps: u64,
    /// 0 if the stack that Node starts with is enough.
    pub stack_megabytes: u64,
    /// The identifiers that the program takes for globals of its page.
    pub taken_names: &'a [&'a str],
    pub program: &'a str,
    pub runtime: &'a str,
}

/// A place in the Howl source.
pub struct Site {
    /// A string literal.
    pub file: String,
    pub line: u32,
    pub column: u32,
}
