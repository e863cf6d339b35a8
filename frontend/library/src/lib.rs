//! The part of Howl's library that is written in Howl.
