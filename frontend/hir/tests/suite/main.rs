//! Tests of the frontend, from source text to HIR.

mod cases;
mod desugaring;
mod diagnostics;
mod limits;
mod modules;
mod names;
mod readiness;
mod servers;
mod support;
mod typing;
mod warnings;
