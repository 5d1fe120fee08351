//! The grammar's ambiguous corners, and recovery from errors.

use hlslc::{Compiler, Form, HlslVersion, Options, Source};

use crate::shaders::{errors, errors_with, print, warnings};

fn shader(declarations: &str, body: &str) -> String {
    let main = "[numthreads(1, 1, 1)] void main()";
    format!("RWStructuredBuffer<int> io; {declarations}\n{main} {{\n{body}\n}}")
}

/// The checker folds `expression`, so this shows how it was parsed.
#[track_caller]
fn assert_true(declarations: &str, expression: &str) {
    let assertion = format!("_Static_assert({expression}, \"false\");");
    print(&shader(declarations, &assertion), Form::Tree);
}

/// Each error's code and line.
#[track_caller]
fn faults(source: &str) -> Vec<String> {
    let printed = Compiler::new().print(
        Source::text("test.hlsl", source),
        &Options::default(),
        Form::Tree,
    );
    let error = printed.unwrap_err();
    let diagnostics = error.diagnostics().iter();
    diagnostics
        .map(|d| format!("{}:{}", d.code, d.location.as_ref().unwrap().line))
        .collect()
}

#[test]
fn operators_bind_as_in_c() {
    assert_true(
        "",
        "10 - 3 - 2 == 5 && 2 + 3 * 4 == 14 && 2 * 3 + 4 * 5 == 26",
    );
    assert_true(
        "",
        "1 << 2 + 1 == 8 && (1 | 2 ^ 3 & 6) == 1 && (2 & 2 == 2) == 0",
    );
    assert_true(
        "",
        "(0 ? 1 : 0 ? 2 : 3) == 3 && -~1 == 2 && (int)1.5 + 0.5 == 1.5",
    );
}

#[test]
fn literals_have_their_values() {
    assert_true(
        "",
        "0x1F == 31 && 017 == 15 && 0b101 == 5 && 0xE+1 == 15 && 10u == 10",
    );
    assert_true(
        "",
        "1.5e1 == 15 && .5f == 0.5 && 2.h == 2 && 25E-2 == 0.25 && 1.#INF > 1e38",
    );
    assert_true(
        "",
        r"'A' == 65 && '\'' == 39 && '\x41' == 65 && '\101' == 65 && '\t' == 9",
    );
    assert_true("", "2.xxx.z == 2 && 1.5.rr.y == 1.5 && 3..x == 3");
}

#[test]
fn a_name_s_meaning_decides_between_cast_and_subtraction() {
    assert_true("typedef uint T;", "(T) - 1 > 0");
    assert_true("static const int T = 5;", "(T) - 1 == 4");
    assert_true("static const int half = 5;", "(half) - 1 == 4");
    assert_true(
        "namespace n { typedef uint T; } using namespace n;",
        "(T) - 1 > 0 && (::n::T) - 1 > 0",
    );
    assert_true(
        "struct A { typedef uint T; }; struct B : A {};",
        "(B::T) - 1 > 0",
    );
}

#[test]
fn a_name_s_meaning_decides_between_arguments_and_comparison() {
    let templates = "template<int N> struct V { static const int n = N; };\
                     template<typename T> struct S { static const int n = sizeof(T); };\
                     static const int a = 1, b = 2;";
    assert_true(templates, "V<(8 >> 1)>::n == 4 && V<V<3>::n + 1>::n == 4");
    assert_true(
        templates,
        "S<vector<float, 3>>::n == 12 && S<unsigned int>::n == 4",
    );
    assert_true(templates, "(a < b > (0)) && (a < int(b) && b > (a))");
}

#[test]
fn keywords_of_one_place_are_names_elsewhere() {
    let declarations = "struct payload { int sample, point; }; struct Light { int line; };";
    let body = "payload linear = (payload)1; Light Light = (Light)2; int triangle = 3;\
                triangle += Light.line; io[0] = linear.sample + (triangle);";
    assert!(print(&shader(declarations, body), Form::Tree).contains("'triangle'"));
}

#[test]
fn the_syntax_of_effects_leaves_no_trace() {
    let plain = "Texture2D t; SamplerState s; sampler u; float f;";
    let effect = "Texture2D t < string n = \"a>b\"; vector<int, 2> v = {1, 2}; >;\
                  SamplerState s { Filter = LINEAR; }; sampler u = sampler_state { Texture = <t>; };\
                  float f <>; BlendState b { BlendEnable[0] = TRUE; };\
                  GlobalRootSignature r = { \"UAV(u0)\" };\
                  technique11 T { pass P { SetPixelShader(CompileShader(ps_5_0, main())); } }";
    let tree = |declarations| print(&shader(declarations, ""), Form::Tree);
    assert_eq!(tree(effect), tree(plain));
    assert!(warnings(&shader("", "int zero {};")).contains("W0251"));
}

#[test]
fn rarer_declarators_are_read() {
    assert_true(
        "struct S { uint a : 3, : 29; uint : 1; uint b : 1; };",
        "sizeof(S) == 8",
    );
    assert_true(
        "int f()[3] { int a[3] = { 1, 2, 3 }; return a; }",
        "sizeof(f()) == 12",
    );
    assert_true(
        "template<typename T> T f(T x) { return x; } template int f(int);",
        "sizeof(f(1.f)) == 4",
    );
}

#[test]
fn a_label_may_stand_in_a_block_but_not_in_a_branch() {
    let tree = |cases| {
        print(
            &shader("", &format!("switch (io[0]) {{ {cases} }}")),
            Form::Tree,
        )
    };
    assert_eq!(
        tree("case 1: { io[1] = 1; case 2: io[2] = 2; } break;"),
        tree("case 1: io[1] = 1; case 2: io[2] = 2; break;"),
    );
    assert_eq!(
        faults(&shader(
            "",
            "switch (1) { case 1: if (1) { case 2: break; } }"
        )),
        ["E0206:3"]
    );
}

#[test]
fn each_mistake_gives_one_error() {
    let source = "struct S { int a }\n\
                  int f(int a,) { return a; }\n\
                  int g() {\n\
                      int a = 1\n\
                      for (int i = ; i < 2; i++) { a++; }\n\
                      if (a +) a = 1; else { a = 2; }\n\
                      int b[2] = { 1, , 2 };\n\
                      a = 09 + 1;\n\
                      a = (1 @ 2);\n\
                      return a;\n\
                  }\n\
                  Texture2D t : register(t1x);\n\
                  void h(int& a) {}\n\
                  void i() { {";
    let expected = [
        "E0201:1", "E0201:1", "E0201:2", "E0201:4", "E0201:5", "E0201:6", "E0201:7", "E0203:8",
        "E0202:9", "E0204:12", "E0206:13", "E0201:14",
    ];
    assert_eq!(faults(source), expected);
}

#[test]
fn a_missing_brace_is_one_error() {
    assert_eq!(
        faults("void f() {\nif (1) {\n}\nvoid g() {}\nvoid h() {}"),
        ["E0206:4"]
    );
}

#[test]
fn a_binary_file_is_one_error() {
    assert_eq!(faults(&"\0\u{1}a;\n".repeat(100)), ["E0202:1"]);
}

#[test]
fn older_versions_name_the_one_that_is_needed() {
    let mut options = Options::default();
    options.version = HlslVersion::V2018;
    for source in [
        "template<typename T> T f(T x) { return x; }",
        "struct S { uint a : 3; };",
        "struct S { int operator+(int a) { return a; } };",
    ] {
        assert!(errors_with(source, &options).contains("need HLSL 2021"));
    }
}

#[test]
fn deep_nesting_is_refused_and_long_chains_are_not() {
    let deep =
        |open: &str, close: &str| format!("{}io[0]{}", open.repeat(5000), close.repeat(5000));
    for body in [
        deep("(", ")"),
        deep("~", ""),
        deep("", ".x"),
        deep("io[", "]"),
        deep("io[0] = ", ""),
        deep("1 ? 1 : ", ""),
        deep("(int)", ""),
        deep("{", "}"),
        deep("if (1) ", ""),
        deep("struct S {", "};"),
        deep("vector<", ">"),
        "(".repeat(20) + "1" + &(".x".repeat(20) + ")").repeat(20),
    ] {
        let text = errors(&shader("", &format!("{body};")));
        assert!(
            text.starts_with("error[E0205]") && text.len() < 1000,
            "{text}"
        );
    }
    let sum = format!("io[0] = {}1;", "io[1] + ".repeat(1000));
    let chain = "if (io[0]) io[1] = 1; else ".repeat(1000);
    let text = errors(&shader("", &format!("{sum}{chain} absent;")));
    assert!(text.lines().next().unwrap().contains("`absent`"), "{text}");
}
