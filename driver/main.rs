//! The `howlframe` command.

/// Programs that allocate many small values run much faster on it than on the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    howlframe::main(std::env::args_os().skip(1).collect())
}
