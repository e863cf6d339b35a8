//! Runs unoptimised HFIR.
