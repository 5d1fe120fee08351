//! The shaders that the benchmarks compile: ordinary ones from files, and generated large ones.

use std::path::{Path, PathBuf};

use hlslc::Options;

/// The file whose permutations are compiled.
pub const MATERIAL: &str = "forward.frag";
pub const ORDINARY: [&str; 3] = [MATERIAL, "skinned.vert", "cull.comp"];
pub const PERMUTATIONS: usize = 256;

/// Makes a compute shader of a given size.
pub type Generator = fn(usize) -> String;

/// Ways for a shader to grow, each with a size at which it takes some milliseconds.
pub const GROWTH: [(&str, Generator, usize); 6] = [
    ("long function", long_function, 2000),
    ("many functions", many_functions, 1000),
    ("many macros", many_macros, 2000),
    ("many template instances", many_instances, 500),
    ("many specialisations", many_specialisations, 1000),
    ("many overloads", many_overloads, 1000),
];

/// The same for a shader that lies beside the [`headers`].
pub const INCLUDES: (&str, Generator, usize) = ("includes in the wrong case", many_includes, 300);

/// The same for what naga translates, each with its language.
pub const TRANSLATED: [(&str, (&str, Generator, usize)); 3] = [
    ("wgsl", ("chain of calls, to WGSL", chain_of_calls, 1600)),
    ("wgsl", ("long sum, to WGSL", long_sum, 1400)),
    ("msl", ("long sum, to MSL", long_sum, 1400)),
];

/// The name and the text of each.
pub fn headers() -> impl Iterator<Item = (String, String)> {
    (0..INCLUDES.2 * 10).map(|i| (format!("Header{i}.h"), function(i)))
}

pub fn path(name: &str) -> PathBuf {
    Path::new(super::SHADERS).join(name)
}

pub fn permutation(number: usize) -> Options {
    let mut options = Options::default();
    options
        .defines
        .push(("WITHOUT".to_owned(), number.to_string()));
    options
}

/// 3,000 functions in about 600 KB, of which the entry point reaches ten.
pub fn large_file() -> String {
    let calls = each(10, |i| format!("    v = shade{}(v, {i}.5);\n", i * 300));
    compute_shader(&each(3000, function), &calls)
}

pub fn long_function(size: usize) -> String {
    let statement = |i| format!("    if (v.x > {i}.0) v = v.yzwx * 0.5 + io[{}];\n", i % 64);
    compute_shader("", &each(size, statement))
}

fn many_functions(size: usize) -> String {
    let calls = each(size, |i| format!("    v = shade{i}(v, v.w);\n"));
    compute_shader(&each(size, function), &calls)
}

fn many_macros(size: usize) -> String {
    let macros = each(size, |i| {
        format!("#define STEP{i}(a, b) ((a) * {i}.25 + (b))\n")
    });
    compute_shader(
        &macros,
        &each(size, |i| format!("    v = STEP{i}(v, v.wzyx);\n")),
    )
}

fn many_instances(size: usize) -> String {
    let template =
        "template <int N> struct Scale { float4 by(float4 v) { return v * N + v.x; } };\n";
    let uses = each(size, |i| format!("    Scale<{i}> s{i}; v = s{i}.by(v);\n"));
    compute_shader(template, &uses)
}

fn many_specialisations(size: usize) -> String {
    let special = |i| format!("template <> struct Of<{i}> {{ static const int it = {i}; }};\n");
    let templates = "template <int N> struct Of;\n".to_owned() + &each(size, special);
    compute_shader(
        &templates,
        &each(size, |i| format!("    v += Of<{i}>::it;\n")),
    )
}

fn many_overloads(size: usize) -> String {
    let overload =
        |i| format!("struct S{i} {{ float x; }};\nfloat of(S{i} s) {{ return s.x * {i}; }}\n");
    let calls = each(size, |i| format!("    v += of((S{i})v.x);\n"));
    compute_shader(&each(size, overload), &calls)
}

fn chain_of_calls(size: usize) -> String {
    let link = |i| format!("float4 f{}(float4 v) {{ return f{i}(v + {i}); }}\n", i + 1);
    let functions = "float4 f0(float4 v) { return v; }\n".to_owned() + &each(size, link);
    compute_shader(&functions, &format!("    v = f{size}(v);\n"))
}

fn long_sum(size: usize) -> String {
    compute_shader("float4 step_size;\n", &"    v += step_size;\n".repeat(size))
}

fn many_includes(size: usize) -> String {
    compute_shader(&each(size, |i| format!("#include \"header{i}.h\"\n")), "")
}

fn function(i: usize) -> String {
    format!(
        "float4 shade{i}(float4 colour, float amount)\n{{\n    \
         float3 n = normalize(colour.xyz + {i}.0);\n    \
         if (amount > 0.5) n = lerp(n, n.zxy, amount);\n    \
         return float4(n * saturate(dot(n, colour.www)), amount);\n}}\n"
    )
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn compute_shader(declarations: &str, statements: &str) -> String {
    format!(
        "RWStructuredBuffer<float4> io : register(u0);\n{declarations}\
         [numthreads(1, 1, 1)]\nvoid main()\n{{\n    float4 v = io[0];\n{statements}    io[0] = v;\n}}\n"
    )
}
