//! Typed register bytecode for Howl, its compiler, verifier and artifact.
