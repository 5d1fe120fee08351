//! `shadeproof hunt`. The first test is also the compiler's own test with random programs.

use std::fs;

use crate::faulty::{self, FAULTY};
use crate::sandbox::{Finished, Sandbox, entries, finish};

fn hunt(sandbox: &Sandbox, arguments: &[&str]) -> Finished {
    finish(sandbox.on_one_adapter("hunt").args(arguments))
}

fn print(arguments: &[&str]) -> String {
    let finished = finish(
        Sandbox::new()
            .program()
            .args(["hunt", "--print"])
            .args(arguments),
    );
    finished.expect(0, &[]).text.clone()
}

#[test]
fn hlslc_computes_what_the_evaluator_computes() {
    let sandbox = Sandbox::new();
    let arguments = [
        "--route",
        "spirv",
        "--count",
        "40",
        "--results",
        "results.jsonl",
    ];
    hunt(&sandbox, &arguments).expect(0, &["40 run, 0 skipped", "0 found in 40 programs"]);
    assert_eq!(sandbox.outcomes(), ["hunt/programs pass"; 2]);
}

#[test]
fn other_seeds_are_recorded_as_another_case() {
    let sandbox = Sandbox::new();
    let hash = |seed| {
        let flags = ["--route=spirv", "--count=1", "--results=results.jsonl"];
        hunt(&sandbox, &[&flags[..], &["--seed", seed]].concat()).expect(0, &[]);
        let results = fs::read_to_string(sandbox.path("results.jsonl")).unwrap();
        results.split("\"case_hash\"").nth(1).unwrap()[..18].to_owned()
    };
    let first = hash("1");
    assert_eq!(hash("1"), first);
    assert_ne!(hash("2"), first);
}

#[test]
fn a_seed_gives_the_same_program_everywhere() {
    let hash = xxhash_rust::xxh3::xxh3_64(print(&["--seed", "7", "--count", "20"]).as_bytes());
    // It changes when the generator does, and must not change with the machine.
    assert_eq!(hash, 553_486_653_967_804_774);
}

#[test]
fn shards_share_the_seeds_and_features_can_be_left_out() {
    let seeds = |shard| {
        let text = print(&["--seed", "10", "--count", "5", "--shard", shard]);
        let seeds = text
            .lines()
            .filter_map(|line| line.strip_prefix("// Seed "));
        seeds.collect::<Vec<_>>().join(" ")
    };
    assert_eq!([seeds("1/2"), seeds("2/2")], ["10 12 14", "11 13"]);
    let (all, fewer) = (print(&[]), print(&["--without", "waves,int64,switches"]));
    for piece in ["Wave", "int64_t", "switch"] {
        assert!(all.contains(piece) && !fewer.contains(piece), "{piece}");
    }
    for piece in [
        "int16_t",
        "float16_t",
        "double",
        "mul(",
        "struct",
        "static",
        "inout",
        "template",
        "continue",
        "discard",
        "groupshared",
        "Interlocked",
        "vertex_main",
        "ByteAddressBuffer",
    ] {
        assert!(all.contains(piece), "{piece}");
    }
}

#[test]
fn a_compilers_fault_is_reduced_blamed_grouped_and_saved_as_a_case() {
    let sandbox = Sandbox::new();
    faulty::install(&sandbox);
    let without = "--without=layouts,int16,float16,int64,double,waves,functions,loops,switches,\
        structs,matrices,groupshared,atomics,vertex,pixel,hlsl2021";
    let arguments = [
        "--compiler",
        FAULTY,
        without,
        "--seed=17",
        "--count=2",
        "-j1",
        "--save=.",
        "--results=results.jsonl",
    ];
    let pieces = [
        "a wrong value in",
        "likely cause: the compiler (passes with hlslc",
        "1 found in 2",
    ];
    hunt(&sandbox, &arguments).expect(1, &pieces);
    assert_eq!(
        sandbox.outcomes(),
        ["hunt/programs fail", "hunt/seed_17 fail"]
    );
    let [name] = &entries(&sandbox.path("shaders/hunt"))[..] else {
        panic!("the duplicate was saved");
    };
    let shader = fs::read_to_string(sandbox.path("shaders/hunt").join(name)).unwrap();
    assert!(
        shader.contains("min(") && shader.lines().count() <= 10,
        "{shader}"
    );
    sandbox.run(&[]).expect(0, &["1 passed"]);
    sandbox
        .run(&["--compiler", FAULTY])
        .expect(101, &["values differ"]);
}

#[test]
fn minutes_end_a_hunt_and_bad_flags_are_errors() {
    let sandbox = Sandbox::new();
    hunt(&sandbox, &["--minutes", "0.01"]).expect(0, &["hunt result: 0 found"]);
    hunt(&sandbox, &["--minutes", "-0"]).expect(2, &[]);
    hunt(&sandbox, &["--adapter", "nothing"]).expect(2, &["no adapter is called"]);
    hunt(&sandbox, &["--compiler", "dxc=./absent"]).expect(2, &["absent"]);
}
