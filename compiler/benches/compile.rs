//! The library's time for one compile, to watch from change to change.

#[path = "../program/benches/ratios/inputs.rs"]
#[expect(dead_code, reason = "nothing here is read from generated files")]
mod inputs;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use hlslc::{Compiler, Options, Source};

const SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/shaders");

/// Reads and lexes the includes each time, as one process for each shader would.
fn ordinary(criterion: &mut Criterion) {
    let options = Options::default();
    for name in inputs::ORDINARY {
        let source = Source::file(inputs::path(name));
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| Compiler::new().compile(source.clone(), &options).unwrap());
        });
    }
}

fn permutations(criterion: &mut Criterion) {
    let compiler = Compiler::new();
    let source = Source::file(inputs::path(inputs::MATERIAL));
    let all: Vec<_> = (0..inputs::PERMUTATIONS).map(inputs::permutation).collect();
    let mut options = all.iter().cycle();
    criterion.bench_function("permutation", |bencher| {
        bencher.iter(|| {
            compiler
                .compile(source.clone(), options.next().unwrap())
                .unwrap()
        });
    });
}

fn generated(criterion: &mut Criterion) {
    let options = Options::default();
    let grown = inputs::GROWTH.map(|(name, generate, size)| (name, generate(size)));
    let mut group = criterion.benchmark_group("generated");
    group.sample_size(20);
    for (name, text) in grown
        .into_iter()
        .chain([("large file", inputs::large_file())])
    {
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                Compiler::new()
                    .compile(Source::text(name, &text), &options)
                    .unwrap()
            });
        });
    }
}

criterion_group!(benches, ordinary, permutations, generated);
criterion_main!(benches);
