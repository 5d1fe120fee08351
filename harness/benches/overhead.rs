//! What the harness adds to the time that wgpu and the driver take, and how it scales with cores.
//!
//! `cargo bench --bench overhead -- ARGUMENTS` gives the arguments to `shadeproof run`. Everything
//! else counts as overhead: starting up, reading cases, hlslc, the pipes, comparing and reporting.

use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, thread};

/// The seconds that a run took, and those that its tests spent on the adapter.
fn run(workers: usize) -> anyhow::Result<(f64, f64)> {
    let results = tempfile::NamedTempFile::new()?;
    let start = Instant::now();
    let status = Command::new(env!("CARGO_BIN_EXE_shadeproof"))
        .args(["run", "--retries=0", &format!("-j{workers}"), "--results"])
        .arg(results.path())
        .args(env::args().skip(1).filter(|argument| argument != "--bench"))
        // A second run would otherwise time the driver's cache and not its compiler.
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .stdout(Stdio::null())
        .status()?;
    let elapsed = start.elapsed().as_secs_f64();
    anyhow::ensure!(status.success(), "the run failed");
    let mut on_adapter = 0.0;
    for line in fs::read_to_string(results.path())?.lines() {
        let line: serde_json::Value = serde_json::from_str(line)?;
        on_adapter += line["adapter_seconds"].as_f64().unwrap_or(0.0);
    }
    Ok((elapsed, on_adapter))
}

fn main() -> anyhow::Result<()> {
    let (alone, on_adapter) = run(1)?;
    let overhead = 100.0 * (alone / on_adapter - 1.0);
    println!(
        "1 worker: {alone:.1} s, of which {on_adapter:.1} s on the adapter: {overhead:.1}% overhead"
    );
    let cores = thread::available_parallelism()?.get();
    let (together, _) = run(cores)?;
    println!(
        "{cores} workers: {together:.1} s, {:.2} times as fast",
        alone / together
    );
    Ok(())
}
