//! Sets of overloads and of specialisations that are large enough to be indexed.
//!
//! Each overload has a result of its own size, so a static assertion shows which was chosen.

use hlslc::{HlslVersion, Options};

use crate::shaders::{compile, compile_with, errors};

const MAIN: &str = "[numthreads(1, 1, 1)] void main() {}";

fn each(line: impl Fn(usize) -> String) -> String {
    (1..=40).map(line).collect()
}

/// `f` for each of the structs `S1` to `S40`, and then `rest`.
fn overloads(rest: &str) -> String {
    let overload = |i| {
        format!(
            "struct S{i} {{ int x; }}; struct R{i} {{ int x[{i}]; }};
             R{i} f(Context c, S{i} s, uint u = 0);\n"
        )
    };
    format!(
        "struct Context {{ float x; }};\n{}
         #define CHOOSES(n, call) _Static_assert(sizeof(call) == 4 * n, #call);\n{rest}\n{MAIN}",
        each(overload)
    )
}

#[test]
fn a_call_finds_its_overload_among_many() {
    let calls = each(|i| format!("CHOOSES({i}, f((Context)0, (S{i})0))\n"));
    compile(&overloads(&format!(
        "{calls}
         struct Derived : S30 {{ int y; }};
         ConstantBuffer<S31> block;
         enum E {{ A }};
         R2 f(Context c, E e);
         R3 f(int i);
         template <class T> R4 f(T a, T b, T c, T d);
         CHOOSES(30, f((Context)0, (Derived)0))
         CHOOSES(31, f((Context)0, block))
         CHOOSES(32, f((Context)0, (S32)0, 1.5))
         CHOOSES(2, f((Context)0, A))
         CHOOSES(3, f(A))
         CHOOSES(4, f((S1)0, (S1)0, (S1)0, (S1)0))"
    )));
}

#[test]
fn before_2021_a_struct_of_the_same_scalars_can_fit_better() {
    let mut options = Options::default();
    options.version = HlslVersion::V2018;
    let rest = "R5 f(Context c, S40 s, float x); CHOOSES(5, f((Context)0, (S39)0, (float)1))";
    compile_with(&overloads(rest), &options);
}

#[test]
fn many_overloads_are_still_told_from_redeclarations() {
    compile(&overloads(
        "R35 f(Context c, S35 s, uint u) { return (R35)0; }",
    ));
    let messages = errors(&overloads("int f(Context c, S35 s, uint u);"));
    assert!(
        messages.contains("differ only in their results"),
        "{messages}"
    );
    let messages = errors(&overloads("static R1 r = f((Context)0, (Context)0);"));
    assert!(messages.contains("there are 32 more"), "{messages}");
}

#[test]
fn an_instance_finds_its_specialisation_among_many() {
    let special = |i| {
        format!(
            "struct S{i} {{}};
             template <> struct Of<S{i}, 1> {{ static const int it = {i}; }};
             template <class T> struct Of<T, 10{i}> {{ static const int it = -{i}; }};
             template <uint N> struct Of<Of<S{i}>, N> {{ static const int it = 100 * {i}; }};\n"
        )
    };
    let check = |i| {
        format!(
            "IS({i}, Of<S{i}>) IS(-{i}, Of<int, 10{i}>) IS(100 * {i}, Of<Of<S{i}>, 2>)
             IS(0, Of<S{i}, 2>) IS(0, Of<S{i}, 65537>)\n"
        )
    };
    compile(&format!(
        "#define IS(n, ...) _Static_assert(__VA_ARGS__::it == n, #__VA_ARGS__);
         static const uint N = 7;
         template <class T, uint N = 1> struct Of {{ static const int it = 0; }};\n{}
         template <> struct Of<int, -1> {{ static const int it = 77; }};
         template <uint N> struct Of<half, N> {{ static const int it = 78; }};\n{}
         IS(77, Of<int, 0xffffffff>) IS(78, Of<half, 3>)\n{MAIN}",
        each(special),
        each(check),
    ));
}
