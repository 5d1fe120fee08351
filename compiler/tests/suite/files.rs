//! Includes, and files as people save them.

use std::fs;
use std::io::ErrorKind;

use hlslc::{Compiler, Error, Form, IncludeRequest, Options, Printed, Source, SourceFile};
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Preprocesses `main.hlsl` with `lib` as an include path.
fn preprocess(compiler: &Compiler, folder: &TempDir) -> Result<Printed, Error> {
    let mut options = Options::default();
    options.include_paths.push(folder.path().join("lib"));
    let main = Source::file(folder.path().join("main.hlsl"));
    compiler.print(main, &options, Form::Preprocessed)
}

fn lines(printed: &Printed) -> Vec<&str> {
    let lines = printed.text().lines();
    lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_tree() {
    let clean =
        "// café\n#define TWO \\\n  2\n#if 1\nfloat4 main() : SV_Target\n{ return TWO; }\n#endif\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        let text = format!("\u{feff}{clean}");
        text.encode_utf16().flat_map(bytes).collect()
    };
    let tree = |bytes: &[u8]| {
        let source = Source::text("a.hlsl", bytes);
        let printed = Compiler::new().print(source, &Options::default(), Form::Tree);
        printed.unwrap().into_text()
    };
    let variants: [Vec<u8>; 8] = [
        format!("\u{feff}{clean}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.chars().map(|latin| latin as u8).collect(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\u{a0}").into(),
        clean.trim_end().into(),
    ];
    for variant in variants {
        assert_eq!(tree(&variant), tree(clean.as_bytes()), "{variant:?}");
    }
}

#[test]
fn quotes_look_beside_the_includer_first_and_angles_last() {
    let folder = folder(&[
        (
            "main.hlsl",
            "#include \"a.h\"\n#define A <a.h>\n#include A\n#include \"é ü/b.h\"",
        ),
        ("a.h", "beside"),
        ("lib/a.h", "listed"),
        ("é ü/b.h", "#include \"a.h\""),
        ("é ü/a.h", "nested"),
    ]);
    let printed = preprocess(&Compiler::new(), &folder).unwrap();
    assert_eq!(lines(&printed), ["beside", "listed", "nested"]);
    assert_eq!(printed.files().len(), 5);
}

#[test]
fn a_header_finds_files_beside_those_that_included_it() {
    let folder = folder(&[
        ("main.hlsl", "#include \"shared/a.h\""),
        ("shared/a.h", "#include \"settings.h\""),
        ("settings.h", "outer"),
        ("lib/settings.h", "listed"),
    ]);
    let printed = preprocess(&Compiler::new(), &folder).unwrap();
    assert_eq!(lines(&printed), ["outer"]);
}

#[test]
fn a_path_typed_on_windows_is_found_with_a_warning() {
    let folder = folder(&[
        ("main.hlsl", "#include \".\\common\\NOISE.h\""),
        ("Common/Noise.h", "noise"),
    ]);
    let printed = preprocess(&Compiler::new(), &folder).unwrap();
    assert_eq!(lines(&printed), ["noise"]);
    assert_eq!(printed.warnings()[0].code, "W0154");
    if cfg!(target_os = "linux") {
        assert_eq!(printed.warnings()[0].helps, ["write `./Common/Noise.h`"]);
    }
}

#[test]
fn guards_and_pragma_once_end_cycles() {
    let folder = folder(&[
        (
            "main.hlsl",
            "#pragma once\n#include \"lib/a.h\"\n#include \"a.h\"\n#undef A\n#include \"a.h\"\nmain",
        ),
        (
            "lib/a.h",
            "#if !defined(A)\n#define A\n#include \"b.h\"\na\n#endif",
        ),
        (
            "lib/b.h",
            "#pragma once\n#include \"../main.hlsl\"\n#include \"a.h\"\nb",
        ),
    ]);
    let printed = preprocess(&Compiler::new(), &folder).unwrap();
    assert_eq!(lines(&printed), ["b", "a", "a", "main"]);
}

#[test]
fn text_outside_a_guard_is_read_each_time() {
    let folder = folder(&[
        ("main.hlsl", "#define G\n#include \"a.h\"\n#include \"b.h\""),
        ("a.h", "#ifndef G\n#else\na\n#endif"),
        ("b.h", "#ifndef G\n#endif\nb"),
    ]);
    assert_eq!(
        lines(&preprocess(&Compiler::new(), &folder).unwrap()),
        ["a", "b"]
    );
}

#[test]
fn an_unguarded_cycle_is_a_located_error() {
    let folder = folder(&[("main.hlsl", "\n#include \"main.hlsl\"")]);
    let error = preprocess(&Compiler::new(), &folder).unwrap_err();
    let diagnostic = &error.diagnostics()[0];
    assert_eq!(diagnostic.code, "E0110");
    assert_eq!(diagnostic.location.as_ref().unwrap().line, 2);
}

#[test]
fn a_compiler_reads_each_header_once() {
    let folder = folder(&[("main.hlsl", "#include \"a.h\""), ("a.h", "old")]);
    let compiler = Compiler::new();
    preprocess(&compiler, &folder).unwrap();
    fs::write(folder.path().join("a.h"), "new").unwrap();
    assert_eq!(lines(&preprocess(&compiler, &folder).unwrap()), ["old"]);
    assert_eq!(
        lines(&preprocess(&Compiler::new(), &folder).unwrap()),
        ["new"]
    );
}

#[test]
fn pragma_once_knows_a_callback_s_files_by_name() {
    let compiler = Compiler::with_includes(|request: &IncludeRequest<'_>| match request.path {
        "a.h" => Ok(SourceFile::new("a.h", "#pragma once\na")),
        _ => Err(ErrorKind::NotFound.into()),
    });
    let source = Source::text("main.hlsl", "#include <a.h>\n#include \"a.h\"");
    let printed = compiler.print(source, &Options::default(), Form::Preprocessed);
    assert_eq!(lines(&printed.unwrap()), ["a"]);
}
