//! How fast hlslc's modules run, as a ratio to DXC's and glslang's on the same adapter, and what `--exact`
//! costs.
//!
//! `cargo bench --bench heavy -- --adapter NAME` gives its arguments to `shadeproof run`. `dxc` and
//! `glslang` must be on the PATH. The compilers take turns, and each one's quickest run counts.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::{env, fs};

const ROUNDS: usize = 7;
/// A compiler and a variant of each case.
const BUILDS: [[&str; 2]; 4] = [
    ["hlslc", "[plain]"],
    ["dxc", "[plain]"],
    ["glslang", "[plain]"],
    ["hlslc", "[exact]"],
];

/// Each test, and the seconds that it spent on the adapter.
fn run([compiler, variant]: [&str; 2]) -> anyhow::Result<Vec<(String, f64)>> {
    let results = tempfile::NamedTempFile::new()?;
    let status = Command::new(env!("CARGO_BIN_EXE_shadeproof"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/heavy"))
        .args([
            "run",
            variant,
            "-j1",
            "--route=spirv",
            "--compiler",
            compiler,
            "--results",
        ])
        .arg(results.path())
        .args(env::args().skip(1).filter(|argument| argument != "--bench"))
        .stdout(Stdio::null())
        .status()?;
    anyhow::ensure!(status.success(), "the run with {compiler} failed");
    let mut times = Vec::new();
    for line in fs::read_to_string(results.path())?.lines() {
        let line: serde_json::Value = serde_json::from_str(line)?;
        if let (Some(case), Some(adapter)) = (line["case"].as_str(), line["adapter"].as_str()) {
            let seconds = line["adapter_seconds"].as_f64().unwrap_or(f64::NAN);
            let case = case.trim_end_matches(variant);
            times.push((format!("{case} on {adapter}"), seconds));
        }
    }
    Ok(times)
}

fn main() -> anyhow::Result<()> {
    let mut quickest = BTreeMap::new();
    for (turn, build) in (0..ROUNDS).flat_map(|_| BUILDS.into_iter().enumerate()) {
        for (test, seconds) in run(build)? {
            let times = quickest
                .entry(test)
                .or_insert([f64::INFINITY; BUILDS.len()]);
            times[turn] = seconds.min(times[turn]);
        }
    }
    for (test, [ours, dxc, glslang, exact]) in quickest {
        println!(
            "{test}: {ours:.3} s, {:.3} times DXC's time and {:.3} times glslang's; {:.2} times as long with --exact",
            ours / dxc,
            ours / glslang,
            exact / ours
        );
    }
    Ok(())
}
