//! Runs hlslc and its peers in turn on the same shaders, and prints ratios of processor time.
//!
//! ```text
//! cargo bench -p hlslc-cli --bench ratios [-- LIST...]
//! ```
//!
//! Each LIST is the absolute path of a file with DXC's arguments for one shader on each line. Only
//! those are then measured. `dxc`, `glslang` and GNU `time` must be on the PATH.

mod inputs;
mod list;
mod process;
mod table;

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, thread};

use hlslc::{Compiler, Source};
use list::List;
use process::{Cost, Invocation, measure};
use table::{median, row};

const SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/shaders");

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let bench = Bench {
        folder: folder.path(),
        output: folder.path().join("out.spv"),
    };
    let lists = List::given();
    for list in &lists {
        bench.against_dxc(list, 1);
    }
    if lists.is_empty() {
        bench.against_dxc(&List::ordinary(), 21);
        bench.against_glslang();
        bench.permutations();
        bench.scaling();
    }
}

struct Bench<'a> {
    folder: &'a Path,
    output: PathBuf,
}

impl Bench<'_> {
    fn against_dxc(&self, list: &List, rounds: usize) {
        let commands = list.commands.iter();
        let rivals = commands.map(|each| Invocation::with_dxc(&list.folder, each, &self.output));
        let measured = rivals.filter_map(|each| Some((measure(&each, rounds)?, self.sizes(&each))));
        let (costs, sizes): (Vec<_>, Vec<_>) = measured.unzip();
        let (name, count, listed) = (&list.name, costs.len(), list.commands.len());
        println!("\nAgainst DXC, one process each: {name}, where both compile {count} of {listed}");
        if count > 0 {
            compare("every body", &costs);
            let worst = sizes.iter().copied().fold(0.0, f64::max);
            let size = median(sizes.into_iter());
            row(
                "module",
                &format!("{size:5.2}x the size, at most {worst:.2}x"),
            );
        }
    }

    fn against_glslang(&self) {
        println!("\nAgainst glslang, one process each");
        let cost = |shader: PathBuf, rounds| {
            let rivals = Invocation::with_glslang(&shader, &[], &self.output);
            measure(&rivals, rounds).expect("both compile it")
        };
        let ordinary = inputs::ORDINARY.map(|name| cost(inputs::path(name), 21));
        compare("ordinary shaders", &ordinary);
        let large = self.write("large-file.comp", &inputs::large_file());
        compare("the large file", &[cost(large, 7)]);
    }

    fn permutations(&self) {
        let count = inputs::PERMUTATIONS;
        println!("\n{count} permutations in one process, against a glslang process for each");
        let material = inputs::path(inputs::MATERIAL);
        // Every seventh has each feature on about as often as off.
        let glslang = (0..count).step_by(7).map(|number| {
            let define = format!("-DWITHOUT={number}");
            let [.., theirs] = Invocation::with_glslang(&material, &[&define], &self.output);
            theirs.run().expect("glslang compiles it")
        });
        let theirs = median(glslang);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let powers = (0..)
            .map(|power| 1 << power)
            .take_while(|&threads| threads < cores);
        for threads in powers.chain([cores]) {
            let ours =
                median((0..7).map(|_| compile_permutations(&material, threads))) / count as f64;
            let details = format!(
                "{:5.0}x the speed ({ours:.3} and {theirs:.1} ms each)",
                theirs / ours
            );
            row(&format!("threads: {threads}"), &details);
        }
    }

    fn scaling(&self) {
        println!("\nTen times the input, with the cost of an empty shader taken off");
        for (name, text) in inputs::headers() {
            self.write(&name, &text);
        }
        let modules = inputs::GROWTH.into_iter().chain([inputs::INCLUDES]);
        let modules = modules.map(|growth| ("spirv", growth));
        for (product, (name, generate, size)) in modules.chain(inputs::TRANSLATED) {
            let command = |file: &str, text: String| {
                Invocation::native(&self.write(file, &text), product, &self.output)
            };
            let commands = [
                command("empty.comp", inputs::long_function(0)),
                command("small.comp", generate(size)),
                command("large.comp", generate(size * 10)),
            ];
            let [empty, small, large] = measure(&commands, 7).expect("they compile");
            let growth = |of: fn(Cost) -> f64| (of(large) - of(empty)) / (of(small) - of(empty));
            let details = format!(
                "{:5.1}x the time, {:.1}x the memory ({:.1} to {:.1} ms)",
                growth(|cost| cost.milliseconds),
                growth(|cost| cost.mebibytes),
                small.milliseconds,
                large.milliseconds,
            );
            row(name, &details);
        }
    }

    /// The size of hlslc's module, as a ratio to the peer's.
    fn sizes(&self, [ours, _, theirs]: &[Invocation; 3]) -> f64 {
        let [ours, theirs] = [ours, theirs].map(|command| {
            command.run();
            fs::metadata(&self.output).unwrap().len() as f64
        });
        ours / theirs
    }

    fn write(&self, file: &str, text: &str) -> PathBuf {
        let path = self.folder.join(file);
        fs::write(&path, text).unwrap();
        path
    }
}

/// Milliseconds for all of them, starting with nothing cached.
fn compile_permutations(material: &Path, threads: usize) -> f64 {
    let start = Instant::now();
    let compiler = &Compiler::new();
    thread::scope(|scope| {
        for first in 0..threads {
            scope.spawn(move || {
                for number in (first..inputs::PERMUTATIONS).step_by(threads) {
                    compiler
                        .compile(Source::file(material), &inputs::permutation(number))
                        .unwrap();
                }
            });
        }
    });
    start.elapsed().as_secs_f64() * 1e3
}

/// Prints the medians over shaders, for each of which there is hlslc, `--reached-only` and the peer.
fn compare(name: &str, costs: &[[Cost; 3]]) {
    for (ours, name) in [name, "  with --reached-only"].into_iter().enumerate() {
        let of = |figure: fn(Cost, Cost) -> f64| {
            median(costs.iter().map(|each| figure(each[ours], each[2])))
        };
        let details = format!(
            "{:5.1}x the speed, {:.2}x the memory ({:.2} and {:.1} ms, {:.1} and {:.1} MiB)",
            of(|ours, theirs| theirs.milliseconds / ours.milliseconds),
            of(|ours, theirs| ours.mebibytes / theirs.mebibytes),
            of(|ours, _| ours.milliseconds),
            of(|_, theirs| theirs.milliseconds),
            of(|ours, _| ours.mebibytes),
            of(|_, theirs| theirs.mebibytes),
        );
        row(name, &details);
    }
}
