//! Macros, conditions and directives. Expected expansions follow the C standard's rules.

use hlslc::{Conventions, Form, HlslVersion, Options, Stage};

use crate::shaders::{errors, print, print_with, warnings};

const MAIN: &str = "[numthreads(1, 1, 1)] void main() {}\n";

/// The preprocessed text on one line, without line markers.
#[track_caller]
fn expanded_with(source: &str, options: &Options) -> String {
    let text = print_with(source, options, Form::Preprocessed);
    let lines = text.lines().filter(|line| !line.starts_with("#line"));
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ")
}

#[track_caller]
fn expanded(source: &str) -> String {
    expanded_with(source, &Options::default())
}

#[track_caller]
fn assert_expansions(definitions: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(
            expanded(&format!("{definitions}\n{text}")),
            *expected,
            "{text}"
        );
    }
}

#[test]
fn a_macro_is_not_expanded_inside_itself() {
    assert_expansions(
        "#define A B + A\n#define B A\n#define ID(x) x\n#define F(x) x * G\n#define G(x) F(x)",
        &[
            ("A", "A + A"),
            ("ID(A)", "A + A"),
            ("ID(ID(1))", "1"),
            ("ID(ID)(1)", "ID(1)"),
            ("F(2)(9)", "2 * 9 * G"),
            ("ID + 1", "ID + 1"),
            ("ID\n((1,\n2))", "(1, 2)"),
        ],
    );
}

#[test]
fn operands_are_pasted_and_quoted_as_written() {
    assert_expansions(
        "#define N 4\n#define JOIN(a, b, c) a ## b ## c\n#define LATE(a, b) JOIN(a, b,)\n\
         #define QUOTE(x) #x",
        &[
            ("JOIN(float, N, x)", "floatNx"),
            ("LATE(float, N)", "float4"),
            ("JOIN(a b, c, d e)", "a bcd e"),
            ("[JOIN(,,)] JOIN(1,,2) JOIN(,,3)", "[] 12 3"),
            ("JOIN(<, <, =) JOIN(1, ., 5f)", "<<= 1.5f"),
            ("QUOTE(  N  +\n1 )", "\"N + 1\""),
            (r#"QUOTE("a\n")"#, r#""\"a\\n\"""#),
        ],
    );
}

#[test]
fn fxc_expands_operands_before_pasting() {
    let mut options = Options::default();
    options.conventions.expand_before_pasting = true;
    let source = "#define N 4\n#define JOIN(a, b) a##b\nJOIN(float, N)";
    assert_eq!(expanded_with(source, &options), "float4");
}

#[test]
fn variadic_macros_take_any_number_of_arguments() {
    assert_expansions(
        "#define ALL(...) f(__VA_ARGS__)\n#define GNU(a, ...) f(a, ## __VA_ARGS__)\n\
         #define OPTIONAL(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)\n#define NAMED(rest...) f(rest)\n\
         #define GLUE(a, ...) a ## __VA_OPT__(x) ## z",
        &[
            ("ALL() ALL(1, (2, 3))", "f() f(1, (2, 3))"),
            ("GNU(1) GNU(1, 2, 3)", "f(1) f(1, 2, 3)"),
            ("OPTIONAL(1) OPTIONAL(1, 2)", "f(1) f(1 , 2)"),
            ("NAMED(1, 2)", "f(1, 2)"),
            ("GLUE(a) GLUE(a, 1)", "az axz"),
        ],
    );
}

#[test]
fn conditions_use_c_arithmetic() {
    for condition in [
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 4 == -3",
        "-1 < 0 && !(-1 < 0u) && (1 ? -1 : 0u) > 0",
        "1 << 40 > 0xffffffff && -8 >> 1 == -4 && ~0 == -1",
        "010 == 8 && 0b11 == 3 && 'a' == 97 && '\\n' == 10",
        "(1 || 1 / 0) && !(0 && 1 / 0) && (0 ? 1 / 0 : 1)",
        "defined TWO && defined(TWO) && !defined THREE && TWO == 2 && THREE == 0",
        "true && !false && !__has_include(\"absent.hlsli\")",
    ] {
        let source = format!("#define TWO 2\n#if {condition}\nyes\n#else\nno\n#endif");
        assert_eq!(expanded(&source), "yes", "{condition}");
    }
}

#[test]
fn only_one_branch_is_read() {
    let source = "#if 0\ncan't \"\n#bogus\n#if 1\na\n#else\nb\n#endif\n#elifdef __spirv__\nc\n\
                  #elif 1 / 0\nd\n#else\ne\n#endif";
    assert_eq!(expanded(source), "c");
}

#[test]
fn directives_may_stand_among_arguments() {
    let source = "#define F(a, b) a b\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)";
    assert_eq!(expanded(source), "1 3");
}

#[test]
fn lines_are_spliced_before_anything_else() {
    let source = "#def\\\nine A\\ \n(x) x /* a\nb */ + 1 // c \\\nd\nA(2) __LINE__";
    assert_eq!(expanded(source), "2 + 1 6");
}

#[test]
fn computed_macros_follow_line_directives() {
    let source = "__COUNTER__ __COUNTER__ __FILE__\n#line 40 \"a.hlsl\"\n\n__LINE__ __FILE__";
    assert_eq!(expanded(source), "0 1 \"test.hlsl\" 41 \"a.hlsl\"");
}

#[test]
fn macros_can_be_saved_and_restored() {
    let source = "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA";
    assert_eq!(expanded(source), "A 1");
}

#[test]
fn predefined_macros_follow_the_options() {
    let source = "__HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __spirv__ VULKAN N";
    let mut options = Options::default();
    options.version = HlslVersion::V2018;
    options.stage = Some(Stage::Compute);
    options.shader_model = Some((6, 2));
    options.defines.push(("N".into(), "1 +\n2".into()));
    options.undefines.push("__spirv__".into());
    assert_eq!(
        expanded_with(source, &options),
        "2018 5 2 __spirv__ VULKAN 1 + 2"
    );
    options.conventions = Conventions::glslang();
    assert_eq!(
        expanded_with("__HLSL_VERSION VULKAN", &options),
        "__HLSL_VERSION 100"
    );
}

#[test]
fn preprocessed_text_keeps_lines_pragmas_and_token_boundaries() {
    let source = "#define M -\n\n  a -M b\n_Pragma(\"pack_matrix(row_major)\") c\n#line 90\nd";
    let expected = "#line 3 \"test.hlsl\"\n  a - - b\n#pragma pack_matrix(row_major)\n\
                    #line 4 \"test.hlsl\"\n";
    let text = print(source, Form::Preprocessed);
    assert!(text.starts_with(expected), "{text}");
    assert!(text.ends_with("c\n#line 90 \"test.hlsl\"\nd\n"), "{text}");
}

#[test]
fn mistakes_are_located() {
    for (source, code, place) in [
        ("a /* b", "E0101", "1:3"),
        ("#inclde \"a\"", "E0102", "1:2"),
        ("#define 1", "E0103", "1:9"),
        ("\n#if 1", "E0104", "2:2"),
        ("#if 0\n#else\n#else\n#endif", "E0104", "3:2"),
        ("#if 1 / 0\n#endif", "E0105", "1:7"),
        ("#if 1.5\n#endif", "E0105", "1:5"),
        ("#define F(a, a)", "E0106", "1:14"),
        ("#define F(a) a ##", "E0106", "1:16"),
        ("#define F(a)\nF(1, 2)", "E0107", "2:1"),
        ("#define F(a)\nF(1", "E0107", "2:1"),
        ("#include \"absent.hlsli\"", "E0108", "1:10"),
        ("#error it can't be done", "E0109]: it can't be done", "1:2"),
    ] {
        let text = errors(source);
        assert!(
            text.contains(code) && text.contains(&format!("test.hlsl:{place}\n")),
            "{text}"
        );
    }
}

#[test]
fn a_pragma_silences_a_warning_until_it_is_popped() {
    let source = "#define A 1\n#define A 1\n#pragma dxc diagnostic push\n\
                  #pragma dxc diagnostic ignored \"-Wmacro-redefined\"\n#define A 2\n\
                  #pragma dxc diagnostic pop\n#define A 3\n";
    let text = warnings(&format!("{source}{MAIN}"));
    assert_eq!(text.matches("W0152").count(), 1, "{text}");
    assert!(text.contains("test.hlsl:7:9"), "{text}");
}

#[test]
fn runaway_macros_are_stopped() {
    let nested = |depth| format!("{}a{}", "F(".repeat(depth), ")".repeat(depth));
    for source in [
        format!("#define F(x) {}\n{}", "x ".repeat(4000), nested(3)),
        format!("#define T(x) x ## x\n#define F(x) T(x)\n{}", nested(40)),
        format!("#define F(x) x\n{}", nested(300)),
        format!("#if {}1\n#endif", "(".repeat(10_000)),
    ] {
        let text = errors(&source);
        assert!(
            text.contains("E0110") && text.contains("test.hlsl:"),
            "{text}"
        );
    }
}
