//! The warning `not-in-dxc`. DXC 1.8 and 1.9 refuse every shader of `REFUSED`, and take every one of
//! `TAKEN`.

use hlslc::{Conventions, Options, WarningLevel};

use crate::language::kernel;
use crate::shaders::{compile_with, errors_with};

/// Declarations, and the body of a kernel.
type Program = (&'static str, &'static str);

const REFUSED: &[Program] = &[
    ("", "auto x = io[0]; io[1] = x;"),
    ("enum E { A = 1, B = 6 };", "io[0] = max(A, B) & 1;"),
    ("", "io[0] |= min(io[1] > 0, io[2] > 0);"),
    ("", "decltype(io[0] + 1) x = 2; io[1] = x;"),
    ("static_assert(true, \"\");", "io[0] = 1;"),
    ("uint f(uint x) { if (x) return 1; }", "io[0] = f(io[1]);"),
    (
        "struct S { uint a; };",
        "S s = { 1 }, t = { 2 }; S u = io[0] ? s : t; io[1] = u.a;",
    ),
    (
        "uint f(float x) { return 1; } uint f(double x) { return 2; }",
        "io[0] = f(3);",
    ),
    (
        "Texture2D<uint> t : register(u1);",
        "io[0] = t[uint2(0, 0)];",
    ),
    ("RWTexture2D t;", "t[uint2(0, 0)] = 1;"),
    ("", "uint16_t x = 1; io[0] = x;"),
    (
        "template<typename T> uint f(T x) { return g(x); } uint g(uint x) { return x; }",
        "io[0] = f(1u);",
    ),
    (
        "struct S { uint a; uint get() const { return a; } };",
        "S s = { 1 }; io[0] = s.get();",
    ),
    (
        "struct S { typedef uint T; T a; };",
        "S s = { 1 }; io[0] = s.a;",
    ),
    (
        "struct S { uint a; S operator-() { return this; } };",
        "S s = { 1 }; io[0] = (-s).a;",
    ),
    (
        "template<typename T> struct B { T a; };",
        "B<B<uint>> b = { 1 }; io[0] = b.a.a;",
    ),
    ("namespace { static uint x = 1; }", "io[0] = x;"),
    (
        "uint f(uint a = 1); uint f(uint a = 1) { return a; }",
        "io[0] = f();",
    ),
    (
        "uint f(uint a[]) { return a[0]; }",
        "uint a[2] = { 1, 2 }; io[0] = f(a);",
    ),
    (
        "void f(inout uint x) { InterlockedAdd(x, 1); }",
        "f(io[0]);",
    ),
    (
        "",
        "switch (io[0]) { case 0: uint x = 1; io[1] = x; break; default: break; }",
    ),
    (
        "",
        "for (uint i = 0; i < 2; i++) { uint i = 5; io[0] = i; }",
    ),
    ("", "unorm uint x = 1; io[0] = x;"),
    ("#if 1\n#elifdef A\n#endif", "io[0] = 1;"),
    ("#define F(...) 1 __VA_OPT__(+ 1)", "io[0] = F(a);"),
    ("#define P(a, b) a ## b", "io[0] = 1 P(+, 2);"),
];

const TAKEN: &[Program] = &[
    ("", "uint2 x = 0; (uint2)x = io[0]; io[1] = x.y;"),
    ("", "__decltype(io[0] + 1) x = 2; io[1] = x;"),
    (
        "uint f(uint x) { if (x) return 1; else return 2; }",
        "io[0] = f(io[1]);",
    ),
    (
        "uint f(uint x) { while (true) { if (++x > 9) return x; } }",
        "io[0] = f(io[1]);",
    ),
    (
        "uint f(int x) { return 1; } uint f(uint x) { return 2; }",
        "io[0] = f(3u);",
    ),
    ("Texture2D t : register(t1);", "io[0] = t[uint2(0, 0)].x;"),
    (
        "template<typename T> uint f(T x) { return g(x); } uint g(uint2 x) { return x.y; }",
        "io[0] = f(uint2(1, 2));",
    ),
    (
        "struct S { using T = uint; T a; };",
        "S s = { 1 }; io[0] = s.a;",
    ),
    (
        "template<typename T> struct B { T a; };",
        "B<B<uint> > b = { 1 }; io[0] = b.a.a;",
    ),
    (
        "",
        "switch (io[0]) { case 0: { uint x = 1; io[1] = x; break; } default: uint y = 2; io[1] = y; }",
    ),
    (
        "",
        "for (uint i = 0; i < 2; i++) { { uint i = 5; io[0] = i; } }",
    ),
    (
        "static const uint A = 3, B = A << 2;",
        "uint a[B]; a[0] = A; io[0] = a[0];",
    ),
];

fn denying() -> Options {
    let mut options = Options::default();
    options.warning_levels = vec![("not-in-dxc".to_owned(), WarningLevel::Deny)];
    options
}

#[test]
fn its_name_makes_it_an_error() {
    for (declarations, body) in REFUSED {
        let message = errors_with(&kernel(declarations, body), &denying());
        assert!(message.contains("DXC"), "{message}");
    }
}

#[test]
fn denying_all_warnings_leaves_it_a_warning() {
    let mut options = Options::default();
    options.warnings = WarningLevel::Deny;
    // A release already warned of these two, under names of their own.
    options.warning_levels = ["return-type", "invalid-token-paste"]
        .map(|name| (name.to_owned(), WarningLevel::Warn))
        .into();
    for (declarations, body) in REFUSED {
        let source = kernel(declarations, body);
        assert!(
            !compile_with(&source, &options).warnings().is_empty(),
            "{source}"
        );
    }
}

#[test]
fn it_is_silent_on_what_dxc_takes() {
    for (declarations, body) in TAKEN {
        let source = kernel(declarations, body);
        let shader = compile_with(&source, &denying());
        assert!(shader.warnings().is_empty(), "{source}");
    }
}

#[test]
fn it_is_off_under_the_conventions_of_glslang() {
    let source = kernel("Buffer<uint> b : register(u1);", "io[0] = b[0];");
    let mut options = Options::default();
    assert!(!compile_with(&source, &options).warnings().is_empty());
    options.conventions = Conventions::glslang();
    assert!(compile_with(&source, &options).warnings().is_empty());
}
