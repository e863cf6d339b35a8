//! The Go and JavaScript runtimes of Howl, split into parts that a program can take.
