//! Tests of the frontend, from source text to HIR.

mod cases;
mod support;
