use std::alloc::System;
use std::process::ExitCode;

use cap::Cap;

/// Counts the bytes in use, so that `--memory` covers everything that grows.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    grundy::cli::main(|| ALLOCATOR.allocated())
}
