//! Turns HFIR's graphs into loops and branches for source backends.
