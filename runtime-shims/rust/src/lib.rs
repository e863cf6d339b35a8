//! Howl's values, primitives and effects in Rust.
