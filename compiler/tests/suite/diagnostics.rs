//! The text and JSON forms of a diagnostic.

use hlslc::{Compiler, Diagnostic, IncludeRequest, Options, Source, SourceFile};
use serde_json::{Value, json};

fn first_error(source: &str, header: &'static str) -> Diagnostic {
    let includes = move |_: &IncludeRequest<'_>| Ok(SourceFile::new("a.hlsli", header));
    let compiled = Compiler::with_includes(includes)
        .compile(Source::text("a.hlsl", source), &Options::default());
    compiled.unwrap_err().diagnostics()[0].clone()
}

#[test]
fn an_error_in_a_macro_shows_the_call_and_the_definition() {
    let source = "#include \"a.hlsli\"\nfloat y = HALF(1);";
    let expected = "\
error[E0201]: expected an expression, found `)`
 --> a.hlsl:2:11
  |
2 | float y = HALF(1);
  |           ^^^^^^^
  |
 ::: a.hlsli:1:21
  |
1 | #define HALF(x) (x /)
  |                     - in this expansion of `HALF`";
    let error = first_error(source, "#define HALF(x) (x /)");
    assert_eq!(error.to_string(), expected);
    assert!(error.to_ansi().contains('\u{1b}'));
}

#[test]
fn json_counts_characters_and_follows_line_directives() {
    let error = first_error(
        "\n#include \"a.hlsli\"",
        "#line 70 \"b.in\"\n/* é */ int for;",
    );
    let expected = json!({
        "version": 1,
        "severity": "error",
        "code": "E0201",
        "flag": null,
        "message": "expected a name, found the keyword `for`",
        "location": { "file": "b.in", "line": 70, "column": 13, "end_line": 70, "end_column": 16 },
        "labels": [],
        "notes": ["included from a.hlsl:2"],
        "helps": [],
        "rendered": error.to_string(),
    });
    assert_eq!(
        serde_json::from_str::<Value>(&error.to_json()).unwrap(),
        expected
    );
}
