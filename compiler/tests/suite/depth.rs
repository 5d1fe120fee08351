//! However deep or long the input, the library fits the 2 MiB stack of an ordinary thread.

use hlslc::{Compiler, ErrorKind, Form, Options, Source};

/// Whether the shader compiles. An overflow would abort the whole test program.
fn compiles(declarations: &str, body: &str) -> bool {
    let text = format!(
        "RWStructuredBuffer<uint> io;\n{declarations}\n[numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let compile = move || {
        let (compiler, options) = (Compiler::new(), Options::default());
        let source = Source::text("deep.hlsl", &text);
        let is_checked = compiler.print(source.clone(), &options, Form::Tree).is_ok();
        match compiler.compile(source, &options) {
            Ok(_) => is_checked,
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Rejected, "{error}");
                assert!(error.to_string().contains("deep.hlsl:"), "{error}");
                false
            }
        }
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(compile).unwrap().join().unwrap()
}

/// Finds the deepest input that compiles, and so passes both sides of its limit.
#[track_caller]
fn assert_deepest_is_over(least: usize, compiles_at: impl Fn(usize) -> bool) {
    let depths: Vec<usize> = (1..1200).collect();
    let deepest = depths.partition_point(|&depth| compiles_at(depth));
    assert!(deepest > least, "only {deepest} levels compile");
}

fn nested(depth: usize, [open, inner, close]: [&str; 3]) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nested_expressions() {
    let declarations = "uint f(uint x, inout uint y) { return x + y++; }";
    for (open, close) in [
        ("io[0] + (", ")"),
        ("io[", "]"),
        ("io[1] = ", ""),
        ("io[1] ? io[2] : ", ""),
        ("io[1] && (", ")"),
        ("max(io[1], ", ")"),
        ("f(", ", io[1])"),
        ("uint2(1, ", ").y"),
        ("(uint)~", ""),
    ] {
        assert_deepest_is_over(60, |depth| {
            let expression = nested(depth, [open, "io[3]", close]);
            compiles(declarations, &format!("io[0] = {expression};"))
        });
    }
}

#[test]
fn nested_statements() {
    for (open, close) in [
        ("if (io[0]) ", ""),
        ("while (io[0]) ", ""),
        ("do ", " while (io[0]);"),
        ("if (io[0]) io[1] = 1; else if (io[1]) ", " else io[2] = 1;"),
        ("switch (io[0]) { case 1: ", " case 2: io[1] = 1; }"),
    ] {
        assert_deepest_is_over(60, |depth| {
            compiles("", &nested(depth, [open, "io[0]++;", close]))
        });
    }
}

#[cfg(feature = "naga")]
#[test]
fn nested_statements_through_naga() {
    for open in [
        "if (io[0]) {",
        "while (io[0]) {",
        "switch (io[0]) { case 1: io[2]++;",
    ] {
        let body = nested(80, [open, "io[1]++;", "}"]);
        let text =
            format!("RWStructuredBuffer<uint> io; [numthreads(1, 1, 1)] void main() {{ {body} }}");
        let mut options = Options::default();
        options.target = hlslc::Target::Wgpu;
        let shader = crate::shaders::compile_with(&text, &options);
        let translate = move || [shader.to_wgsl().unwrap(), shader.to_msl().unwrap()];
        let thread = std::thread::Builder::new().stack_size(2 << 20);
        for text in thread.spawn(translate).unwrap().join().unwrap() {
            assert!(text.matches('{').count() > 80);
        }
    }
}

#[test]
fn nested_structs() {
    assert_deepest_is_over(60, |depth| {
        let mut declarations = String::from("struct S0 { uint x; };");
        for inner in 0..depth {
            declarations += &format!("struct S{} {{ S{inner} m; }};", inner + 1);
        }
        declarations += &format!("RWStructuredBuffer<S{depth}> deep;");
        compiles(
            &declarations,
            &format!("deep[0] = (S{depth})io[0]; io[1] = (uint)deep[1];"),
        )
    });
}

#[test]
fn chains_of_calls() {
    for parameter in ["uint", "RWStructuredBuffer<uint>"] {
        assert_deepest_is_over(60, |depth| {
            let mut declarations = format!("void f0({parameter} x) {{ io[0]++; }}");
            for inner in 0..depth {
                let outer = inner + 1;
                declarations +=
                    &format!("void f{outer}({parameter} x) {{ if (io[1]) f{inner}(x); }}");
            }
            let argument = if parameter == "uint" { "1" } else { "io" };
            compiles(&declarations, &format!("f{depth}({argument});"))
        });
    }
}

#[test]
fn long_chains_have_no_limit() {
    let declarations = "struct N { uint n; N operator+(N other) { n += other.n; return this; } };";
    for (first, link, last) in [
        ("io[0] = io[1]", " + io[1]", ";"),
        ("io[0] = io[1]", " || io[2]", ";"),
        ("io[0] = io[1]", " < 0.5", ";"),
        ("io[0]++", ", io[1]++", ";"),
        ("N a = { io[1] }; io[0] = (a", " + a", ").n;"),
        ("if (io[0]) io[1]++;", " else if (io[2]) io[3]++;", ""),
    ] {
        assert!(
            compiles(declarations, &format!("{first}{}{last}", link.repeat(5000))),
            "{link}"
        );
    }
}
