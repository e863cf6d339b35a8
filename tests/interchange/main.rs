//! HFIR JSON, written and read through the command line.

mod cases;
mod commands;
mod distrust;
mod documents;
mod mutation;
mod refusals;
#[expect(dead_code, reason = "these tests need only part of it")]
#[path = "../support/mod.rs"]
mod support;
