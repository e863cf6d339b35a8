//! The grammar of Howl's regular expressions.
