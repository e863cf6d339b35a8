//! The `howlframe` command.

fn main() {}
