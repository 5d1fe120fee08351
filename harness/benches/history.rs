//! Times `record`, `regressions` and `dashboard` on a history of 1,000 runs of 2,000 tests.
//!
//! Ten adapters run for a hundred nights. Their drivers and the compiler change now and then, one
//! test in fifty fails with each driver, and one in twenty is a sweep.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use serde_json::{Value, json};

const RUNS: u64 = 1000;
const TESTS: u64 = 2000;
const ADAPTERS: u64 = 10;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let record = |run| {
        fs::write(folder.join("night.jsonl"), result_file(run))?;
        shadeproof(folder, &["record", "night.jsonl"])
    };
    for run in 0..RUNS {
        record(run)?;
    }
    println!("recording one more run: {:.2?}", record(RUNS)?);
    println!("regressions: {:.2?}", shadeproof(folder, &["regressions"])?);
    println!(
        "building the site: {:.2?}",
        shadeproof(folder, &["dashboard"])?
    );
    let size = |name| fs::metadata(folder.join(name)).map(|file| file.len());
    let first_page = [
        "dashboard/index.html",
        "dashboard/style.css",
        "dashboard/script.js",
        "dashboard/data/overview.js",
    ];
    let first_page: u64 = first_page.into_iter().map(size).sum::<io::Result<_>>()?;
    println!("first page: {} kB", first_page / 1000);
    println!("history: {} MB", size("history.sqlite")? / 1_000_000);
    Ok(())
}

fn shadeproof(folder: &Path, arguments: &[&str]) -> io::Result<Duration> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadeproof"));
    command
        .args(arguments)
        .current_dir(folder)
        .stdout(Stdio::null());
    let start = Instant::now();
    let code = command.status()?.code();
    assert!(matches!(code, Some(0 | 1)), "{arguments:?} failed");
    Ok(start.elapsed())
}

fn result_file(run: u64) -> String {
    let (night, adapter) = (run / ADAPTERS, run % ADAPTERS);
    let (driver, compiler) = ((night + adapter) / 20, night / 7);
    let id = format!("vulkan-gpu-{adapter}");
    let header = json!({
        "type": "run", "version": 1, "id": run.to_string(), "time": 1_700_000_000 + night * 86_400,
        "commit": format!("{night:040x}"), "machine": id, "harness_version": "0.1.0",
        "compiler": {"name": "hlslc", "version": format!("0.{compiler}.0")},
        "adapters": [{
            "id": id, "backend": "vulkan", "vendor": format!("Vendor {}", adapter % 4),
            "vendor_id": adapter % 4, "device": id, "device_id": adapter, "driver": "driver",
            "driver_version": driver.to_string(),
        }],
        "shard": null, "batch": null, "filtered": false,
    });
    let mut text = format!("{header}\n");
    for case in 0..TESTS {
        let name = format!("area{}/a_case_with_a_long_name_{case}", case % 25);
        let hash = format!("{case:016x}");
        let file = json!({"path": name, "text": "float test(float x) { return x; }\n".repeat(20)});
        let source = json!({"type": "source", "hash": hash, "files": [file]});
        let noise = xxhash_rust::xxh3::xxh3_64(format!("{case} {adapter} {driver}").as_bytes());
        let mut test = outcome(case, noise);
        for (key, value) in [("case", name), ("adapter", id.clone()), ("case_hash", hash)] {
            test[key] = value.into();
        }
        test["module_hash"] = format!("{:016x}", case << 8 | compiler).into();
        text += &format!("{source}\n{test}\n");
    }
    let end = json!({"type": "end", "tests": TESTS, "seconds": 60.0, "interrupted": false});
    format!("{text}{end}\n")
}

fn outcome(case: u64, noise: u64) -> Value {
    let is_right = !noise.is_multiple_of(50);
    let value = |index| {
        let actual = if is_right { case } else { noise % 1000 };
        json!({
            "place": format!("[{index}]"), "ok": is_right,
            "expected": case.to_string(), "expected_bits": format!("{case:#010x}"),
            "actual": actual.to_string(), "actual_bits": format!("{actual:#010x}"),
        })
    };
    let sweep = json!({
        "intrinsic": format!("intrinsic{case}"), "worst_ulps": (noise % 400) as f64 / 100.0,
        "at": "test(1.5)", "worst_absolute": 1e-7,
    });
    json!({
        "type": "test", "route": "spirv", "seconds": 0.03,
        "outcome": if is_right { "pass" } else { "fail" },
        "reason": (!is_right).then_some("results: 4 of 4 values are wrong"),
        "checks": [{
            "label": "results", "compared": 4, "wrong": if is_right { 0 } else { 4 },
            "values": [value(0), value(1), value(2), value(3)],
        }],
        "precision": Vec::from_iter(case.is_multiple_of(20).then_some(sweep)),
    })
}
