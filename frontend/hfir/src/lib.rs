//! HFIR, the typed SSA graph of a Howl program, and its passes.
