//! Lowers Howl's checked tree to HFIR.
