//! The `howlframe` command.

fn main() -> std::process::ExitCode {
    howlframe::main(std::env::args_os().skip(1).collect())
}
