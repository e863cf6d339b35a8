//! Binds Howl's operation table to the Rust runtime.
