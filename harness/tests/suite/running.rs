//! `run`, `adapters` and `bless`, as a user meets them.

use std::fs;

use crate::sandbox::{DOUBLE, RIGHT, Sandbox, WRONG, entries, finish};

const GRADIENT: &str =
    "float4 pixel_main(float2 uv : TEXCOORD0) : SV_Target { return float4(uv > 0.5, 0, 1); }";
const TARGET: &str = "draw = {}\ninput.target = { size = [2, 2], format = 'rgba8unorm' }\n";

#[test]
fn a_failure_shows_both_values_and_leaves_a_folder_that_reproduces_it() {
    let suite = Sandbox::new();
    suite
        .case("a/right", DOUBLE, RIGHT)
        .case("a/wrong", DOUBLE, WRONG);
    suite.run(&[]).expect(
        101,
        &[
            "results (expected/a/wrong.toml:2): 1 of 2 values differ",
            "[1]  5.5       0x40b00000  5.0     0x40a00000",
            "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out",
        ],
    );
    let folder = suite.failure_folder();
    let read = |name: &str| fs::read(folder.join(name)).unwrap();
    assert_eq!(
        read("check-0-expected.bin"),
        bytemuck::cast_slice::<f32, u8>(&[2.0, 5.5])
    );
    assert_eq!(
        read("check-0-actual.bin"),
        bytemuck::cast_slice::<f32, u8>(&[2.0, 5.0])
    );
    assert_eq!(
        read("input-0-numbers.bin"),
        bytemuck::cast_slice::<f32, u8>(&[1.0, 2.5])
    );
    assert!(hlslc::words_from_bytes(&read("shader-0-compute.spv")).is_ok());

    // The command must work without the suite, and while it replaces its own folder.
    fs::remove_dir_all(suite.path("shaders")).unwrap();
    let command = String::from_utf8(read("command.txt"))
        .unwrap()
        .replace('\'', "");
    let (_, arguments) = command.split_once("shadeproof ").unwrap();
    for _ in 0..2 {
        finish(suite.program().args(arguments.split_whitespace()))
            .expect(101, &["0x40b00000", "0 passed; 1 failed"]);
    }
}

#[test]
fn a_summary_has_the_failures_and_the_counts_and_no_more() {
    let suite = Sandbox::new();
    suite.case("a/right", DOUBLE, RIGHT);
    let output = suite.run_command(&["--summary"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = Vec::from_iter(text.lines());
    assert!(lines[0].ends_with(": 1 pass"), "{text}");
    assert_eq!(lines[1..], ["0 of 1 tests failed"]);

    suite.case("a/wrong", DOUBLE, WRONG);
    suite.run(&["--summary"]).expect(
        101,
        &[
            "1 of 2 values differ",
            ": 1 pass, 1 fail\n1 of 2 tests failed\n",
        ],
    );
}

#[test]
fn a_wrong_image_leaves_three_pictures() {
    let suite = Sandbox::new();
    let expected =
        "expect.target = [[0, 0, 0, 255], [255, 0, 0, 255], [0, 255, 0, 255], [255, 9, 0, 255]]";
    suite.case("image", GRADIENT, [TARGET, expected].concat());
    suite
        .run(&[])
        .expect(101, &["1 of 16 values differ", "(1, 1).g"]);
    let pixels = |name: &str| {
        let file = fs::read(suite.failure_folder().join(format!("check-0-{name}.png"))).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(file))
            .read_info()
            .unwrap();
        let mut pixels = [[0_u8; 4]; 4];
        reader.next_frame(pixels.as_flattened_mut()).unwrap();
        pixels
    };
    assert_eq!(pixels("expected")[3], [255, 9, 0, 255]);
    assert_eq!(pixels("actual")[3], [255, 255, 0, 255]);
    assert_eq!(
        pixels("difference")[2..],
        [[0, 63, 0, 255], [255, 0, 255, 255]]
    );
}

#[test]
fn a_value_that_was_never_written_shows() {
    let suite = Sandbox::new();
    suite.case(
        "a",
        DOUBLE,
        "input.numbers = [1.0, 2.5]\nexpect.results = [2.0, 5.0, 0.0]",
    );
    suite.run(&[]).expect(101, &["0xcdcdcdcd"]);
}

#[test]
fn known_failures_excuse_only_the_adapter() {
    let suite = Sandbox::new();
    (suite.case("listed/fails", DOUBLE, WRONG))
        .case("listed/passes", DOUBLE, RIGHT)
        .case("listed/does_not_compile", "void main() { mistake }", RIGHT)
        .case("elsewhere", DOUBLE, WRONG)
        .write(
            "expected/known-failures.toml",
            "[[failure]]\ncases = ['listed/*']\nbackend = ['vulkan', 'metal', 'dx12', 'gl']\nreason = 'a <bug>'\n\
             [[failure]]\ncases = ['elsewhere']\ndevice = 'no such device'\nreason = 'another'",
        );
    suite.run(&["--junit", "reports/junit.xml"]).expect(
        101,
        &[
            "ignored (known failure: a <bug>)",
            "0 passed; 3 failed; 1 ignored",
        ],
    );
    let expected = [
        "elsewhere fail",
        "listed/does_not_compile fail",
        "listed/fails expected-failure",
        "listed/passes unexpected-pass",
    ];
    assert_eq!(suite.outcomes(), expected);
    let junit = fs::read_to_string(suite.path("reports/junit.xml")).unwrap();
    assert!(
        junit.contains(r#"tests="4""#) && junit.contains(r#"failures="3""#),
        "{junit}"
    );
    assert!(
        junit.contains(r#"<skipped message="a &lt;bug&gt;""#),
        "{junit}"
    );

    suite.write(
        "expected/known-failures.toml",
        "[[failure]]\ncases = ['*']\nreason = 'all'",
    );
    suite.run(&[]).expect(
        2,
        &["known-failures.toml:1: failure: a known failure is an adapter's"],
    );
}

#[test]
fn a_skip_has_its_reason() {
    let suite = Sandbox::new();
    suite.case(
        "a",
        DOUBLE,
        [RIGHT, "requires = [{ wave-size = 3 }]"].concat(),
    );
    suite
        .run(&[])
        .expect(0, &["ignored (the adapter lacks waves of exactly 3 lanes)"]);
}

#[test]
fn filters_paths_and_shards_choose_tests() {
    let suite = Sandbox::new();
    for name in ["a/one", "a/two", "b/one", "b/two", "b/three", "b/four"] {
        suite.case(name, DOUBLE, RIGHT);
    }
    let listed = |arguments: &[&str]| {
        let text = suite
            .run(&[arguments, &["--list"]].concat())
            .expect(0, &[])
            .text
            .clone();
        let names = text
            .lines()
            .map(|line| line.split("::").next().unwrap().to_owned());
        names.collect::<Vec<_>>()
    };
    assert_eq!(
        listed(&["one", "three", "--skip", "a/"]),
        ["b/one", "b/three"]
    );
    assert_eq!(
        listed(&["shaders/a", "expected/b/two.toml", "expected/a"]),
        ["a/one", "a/two", "b/two"]
    );
    let shards = ["1/2", "2/2"].map(|shard| listed(&["--shard", shard]));
    let mut all = shards.concat();
    all.sort();
    assert_eq!(all, listed(&[]));
    assert!(shards.iter().all(|shard| !shard.is_empty()));
    suite.run(&["one"]).expect(
        0,
        &["2 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out"],
    );
    assert_eq!(suite.lines("run")[0]["filtered"], true);
    suite
        .run(&["shaders/c"])
        .expect(2, &["`shaders/c` is not a path, and no test's name has it"]);
}

#[test]
fn no_adapter_is_an_error_that_says_what_to_install() {
    let suite = Sandbox::new();
    suite.case("a", DOUBLE, RIGHT);
    for subcommand in ["run", "adapters"] {
        finish(suite.program().arg(subcommand).env("WGPU_BACKEND", "noop"))
            .expect(2, &["mesa-vulkan-drivers"]);
    }
    finish(suite.program().args(["run", "--adapter", "abacus"]))
        .expect(2, &["no adapter is called `abacus`"]);
}

#[test]
fn the_built_in_suite_runs_from_an_empty_folder() {
    let folder = Sandbox::new();
    folder
        .run(&["language/char_literal::"])
        .expect(0, &["1 passed; 0 failed"]);
    assert_eq!(entries(&folder.path("")), ["results.jsonl"]);
}

#[test]
fn bless_records_only_what_is_marked_and_results_say_so() {
    let suite = Sandbox::new();
    (suite.case("image", GRADIENT, [TARGET, "expect.target.recorded = 'image.png'"].concat()))
        .case("numbers", DOUBLE, "input.numbers = [1.0, 2.5]\ninput.results.bytes = 8\nexpect.results = { recorded = 'numbers.txt', type = 'float' }")
        .case("wrong", DOUBLE, WRONG);
    suite
        .run(&[])
        .expect(101, &["`shadeproof bless` records it", "3 failed"]);
    finish(&mut suite.on_one_adapter("bless")).expect(0, &["recorded expected"]);
    let text = fs::read_to_string(suite.path("expected/numbers.txt")).unwrap();
    assert!(
        text.ends_with("0x40000000 # 2.0\n0x40a00000 # 5.0\n"),
        "{text}"
    );
    suite.run(&[]).expect(101, &[]);
    assert_eq!(
        suite.outcomes(),
        ["image pass", "numbers pass", "wrong fail"]
    );
    for test in suite.lines("test") {
        assert_eq!(
            test["checks"][0]["recorded"] == true,
            test["case"] != "wrong"
        );
    }
    suite.write("shaders/image.hlsl", GRADIENT.replace("0, 1)", "1, 1)"));
    suite
        .run(&["image"])
        .expect(101, &["4 of 16 values differ from the recording"]);
}

#[test]
fn a_sweep_catches_a_small_error_and_records_the_worst() {
    let suite = Sandbox::new();
    let sweep =
        "arguments = ['buffer']\nsweep = { intrinsic = 'multiply', ranges = [[1, 9], [-9, 9]] }";
    (suite.case(
        "right",
        "float2 test(float2 x, float2 y) { return x * y; }",
        sweep,
    ))
    .case(
        "wrong",
        "float test(float x, float y) { return x * y * 1.0000004; }",
        sweep,
    );
    suite.run(&[]).expect(101, &["of 4096 values differ"]);
    assert_eq!(
        suite.outcomes(),
        ["right[buffer] pass", "wrong[buffer] fail"]
    );
    for test in suite.lines("test") {
        let worst = test["precision"][0]["worst_ulps"].as_f64().unwrap();
        let range = if test["outcome"] == "pass" {
            0.4..1.0
        } else {
            3.0..9.0
        };
        assert!(range.contains(&worst), "{test}");
    }
}

#[test]
fn a_known_loss_of_precision_is_marked_and_still_passes() {
    let suite = Sandbox::new();
    let sweep =
        "arguments = ['buffer']\nsweep = { intrinsic = 'multiply', ranges = [[1, 9], [1, 9]] }";
    suite.case("a", "float test(float x, float y) { return x * y; }", sweep);
    for (ulps, is_known) in [(1.0, true), (0.1, false)] {
        let entry = format!(
            "[[failure]]\ncases = ['a']\ncompiler = 'hlslc'\nulps = {ulps}\nreason = 'why'"
        );
        suite
            .write("expected/known-failures.toml", entry)
            .run(&[])
            .expect(0, &["1 passed"]);
        assert_eq!(
            suite.lines("test")[0]["precision"][0]["known"] == "why",
            is_known
        );
    }
}

#[test]
fn files_saved_on_windows_are_the_same_case() {
    let suite = Sandbox::new();
    let (shader, expected) = ("#include \"é.hlsli\"\n", ["# Größe\n", RIGHT].concat());
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |text: &str| Vec::from_iter(windows(text).encode_utf16().flat_map(u16::to_le_bytes));
    (suite.write("shaders/é.hlsli", windows(DOUBLE)))
        .case("clean", shader, &expected)
        .case("with mark", windows(shader), windows(&expected))
        .case("wide", wide(shader), wide(&expected));
    suite.run(&[]).expect(0, &["3 passed"]);
    assert_eq!(suite.lines("source").len(), 1);
    assert_eq!(suite.lines("source")[0]["files"][2]["text"], DOUBLE);
}
