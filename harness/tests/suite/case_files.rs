//! Mistakes in case files. Each fails its tests with the file, the line and the key.

use crate::sandbox::{DOUBLE, Sandbox};

const FUNCTION: &str = "float2 test(float2 x, int n) { return x * n; }";
const BLOCK: &str = "cbuffer Scene { float3 light; }\nRWStructuredBuffer<float> results;\n\
                     [numthreads(1, 1, 1)] void main() { results[0] = light.x; }";

/// A shader, its case file, and what the failure says after the file's name.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, &str)] = &[
    (DOUBLE, "\nexpect.results = [1,\n", ":2: "),
    (DOUBLE, "", ":1: the case checks nothing"),
    (DOUBLE, "\n\nexpct.results = [1]", ":3: expct: unknown key; the keys here are dispatch, "),
    (DOUBLE, "expect.results = [\n1,\n'two']", ":3: expect.results: `two` is not a number"),
    (DOUBLE, "expect.results = [4294967296]", ":1: expect.results: 4294967296 does not fit in a 32-bit integer"),
    (DOUBLE, "expect.results = { type = 'int', values = [1.5] }", ":1: expect.results.values: 1.5 does not fit"),
    (DOUBLE, "expect.results = { type = 'real', values = [1] }", ":1: expect.results.type: unknown type `real`"),
    (DOUBLE, "expect.results = [{ between = [2, 1] }]", ":1: expect.results.between: expected [low, high]"),
    (DOUBLE, "input.results = [1]\nexpect.results = [1, 2]", ":2: expect.results: the values end at byte 8, and the buffer has 4"),
    (DOUBLE, "input.numbers = ['any']", ":1: input.numbers: an input must be one definite value"),
    (DOUBLE, "input.t = { size = [2, 2], values = [1] }", ":1: input.t.values: expected 16 values"),
    (DOUBLE, "input.t = { size = [2], format = 'rgba8' }", ":1: input.t.format: unknown format `rgba8`"),
    (DOUBLE, "input.t.size = [2, 2]\nexpect.t = { at = [2, 0], fill = [0, 0, 0, 0] }", ":2: expect.t: the region is outside"),
    (DOUBLE, "sampler.s.filter = 'cubic'", ":1: sampler.s.filter: unknown value `cubic`, expected `point` or `linear`"),
    (DOUBLE, "dispatch = {}\ndraw = {}", ":2: draw: cannot be used with `dispatch`"),
    (DOUBLE, "dispatch.bind.numbers = 'none'", ":1: dispatch.bind.numbers: there is no input called `none`"),
    (DOUBLE, "[[step]]\n[[step]]\ndispatch.groups = [-1]", ":3: step.dispatch.groups: -1 is out of range"),
    (DOUBLE, "parameters.T = [1, '1']", ":1: two variants are both called [1]"),
    (FUNCTION, "calls = [\n[1, 2, 3, 3, 6],\n[1, 2, 3]]", ":3: calls: this row has 3 values, and the arguments and results of `test` need 5"),
    (FUNCTION, "sweep = { intrinsic = 'sin', ranges = [[0, 1]] }", ":1: sweep.intrinsic: `test` must take 1 of"),
    (FUNCTION, "calls = [[1, 2, 3, 3, 6]]\nstages = ['hull']", ":2: stages: a function runs in the vertex, pixel or compute stage"),
    (BLOCK, "input.Scene.members.lite = [1, 2, 3]\nexpect.results = [1]", ":1: input.Scene.members.lite: the shader's block has no such member"),
    (BLOCK, "input.Scene.members.light = [1, 2]\nexpect.results = [1]", ":1: input.Scene.members.light: expected 3 values, found 2"),
    // Absurd sizes, which must be refused before anything is allocated.
    (DOUBLE, "input.numbers.bytes = 1_000_000_000_000", ":1: input.numbers.bytes: 1000000000000 bytes is more than the limit"),
    (DOUBLE, "input.numbers.range = [0, 9_000_000_000_000_000_000]", ":1: input.numbers.range: a list may have at most"),
    (DOUBLE, "input.numbers = { repeat = 99999, values = [{ repeat = 99999, values = [1] }] }", ":1: input.numbers.repeat: a list may have at most"),
    (DOUBLE, "input.t = { size = [16384, 16384], layers = 2048 }", ":1: input.t: 8796093022208 bytes is more than the limit"),
    (DOUBLE, "input.t.array = [{ size = [2048, 2048] }, { size = [2048, 2048] }, { size = [2048, 2048] },\n{ size = [2048, 2048] }, { size = [1] }]", ":2: input.t.array: the case's resources are more than 256 MiB"),
    (DOUBLE, "expect.results = { offset = 4_000_000_000, values = [1] }", ":1: expect.results: 4000000004 bytes is more than"),
    (DOUBLE, "dispatch.groups = [65535, 65535, 65535]", ":1: dispatch: a step may have at most"),
    (DOUBLE, "[parameters]\nA = [1, 2, 3, 4, 5, 6]\nB = [1, 2, 3, 4, 5, 6]\nC = [1, 2, 3, 4, 5, 6]\nD = [1, 2, 3, 4, 5, 6]", ":5: parameters.D: a file has 1 to 1024 variants"),
];

#[test]
fn each_mistake_is_located() {
    let suite = Sandbox::new();
    for (index, (shader, expected, _)) in MISTAKES.iter().enumerate() {
        suite.case(&format!("m{index}"), shader, expected);
    }
    let finished = suite.run(&[]);
    finished.expect(101, &[" 0 passed"]);
    for (index, (_, _, message)) in MISTAKES.iter().enumerate() {
        finished.expect(101, &[&format!("expected/m{index}.toml{message}")]);
    }
}

#[test]
fn a_file_without_its_partner_or_a_resource_without_its_input_fails() {
    let suite = Sandbox::new();
    (suite.write("shaders/alone.hlsl", "int test() { return 1; }"))
        .case("unbound", DOUBLE, "expect.results = [0]")
        .case("untyped", "\nLight test() { return 0; }", "calls = [[1]]");
    suite.run(&[]).expect(
        101,
        &[
            "expected/alone.toml: ",
            "a case needs both of its files",
            "the shader uses `numbers`, and the case gives no buffer of that name",
            "shaders/untyped.hlsl:2: `test` takes and gives scalars, vectors, matrices, structs and arrays, not `Light`",
        ],
    );
}

#[test]
fn other_functions_may_follow_test() {
    let suite = Sandbox::new();
    let followed =
        "int test(int x) { /* } */ return x * x; } // }\nint other() { return test(2); }";
    let unbalanced = "#define OPEN {\nint test(int x) { OPEN x; } return x * x; }";
    (suite.case("followed", followed, "calls = [[3, 9]]")).case(
        "unbalanced",
        unbalanced,
        "calls = [[3, 9]]",
    );
    suite.run(&[]).expect(0, &[" 4 passed"]);
}

#[test]
fn an_error_case_needs_the_refusal_and_its_words() {
    let suite = Sandbox::new();
    let mistake = "[numthreads(1, 1, 1)] void main() { missing = 1; }";
    (suite.case("refused", mistake, "error = ['missing', ':1:']"))
        .case("other_words", mistake, "error = ['something else']")
        .case("compiles", DOUBLE, "error = ['anything']");
    suite.run(&[]).expect(
        101,
        &[
            "was refused without `something else`",
            "compiled, and must be refused",
        ],
    );
    assert_eq!(
        suite.outcomes(),
        ["compiles fail", "other_words fail", "refused pass"]
    );
}
