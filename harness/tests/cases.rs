//! The suite under `cargo test` and cargo-nextest: libtest's arguments go to `shadeproof run`.
//!
//! Neither tool passes other flags on, so `SHADEPROOF_FLAGS` holds those.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    // cargo-nextest says where the program is, since an archive moves it.
    let program = env::var_os("NEXTEST_BIN_EXE_shadeproof");
    // It starts a process for each test, and a shared batch makes one run of their result files.
    let batch = env::var("NEXTEST_RUN_ID").map(|id| format!("--batch={id}"));
    let status = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_shadeproof").into()))
        .args(["run", "--failures", "../target/failures"])
        .args(batch)
        .args(
            env::var("SHADEPROOF_FLAGS")
                .unwrap_or_default()
                .split_whitespace(),
        )
        .args(env::args_os().skip(1))
        .status()?;
    Ok(status
        .code()
        .map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
