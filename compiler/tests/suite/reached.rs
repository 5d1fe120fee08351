//! Bodies are read and checked out of their order, and with `reached_only` some never are.

use hlslc::{Compiler, EntryPoints, Options, Source};

use crate::shaders::{compile, compile_with, errors, errors_with, warnings};

const MAIN: &str = "RWStructuredBuffer<int> io; [numthreads(1, 1, 1)] void main()";

fn reached_only() -> Options {
    let mut options = Options::default();
    options.reached_only = true;
    options
}

#[track_caller]
fn assert_same_module(source: &str, mut options: Options) {
    let every = compile_with(source, &options);
    options.reached_only = true;
    assert_eq!(every.words(), compile_with(source, &options).words());
}

/// The line of each message, in order.
fn lines(messages: &str) -> Vec<u32> {
    let places = messages.split("--> test.hlsl:").skip(1);
    let line = |place: &str| place.split(':').next().unwrap().parse().unwrap();
    places.map(line).collect()
}

#[test]
fn errors_in_what_is_not_reached_go_unreported() {
    for unreached in [
        "int f() { return missing; }",
        "int f() { return { 1 + ; } }",
        "struct S { int f() { return missing; } };",
        "namespace n { int f() { ? } } int g() { return n::f(); }",
        "int used(float2 x) { return missing; }",
    ] {
        let source = format!("{unreached} int used(int x) {{ return x; }} {MAIN} {{ used(1); }}");
        assert_eq!(lines(&errors(&source)), [1]);
        compile_with(&source, &reached_only());
    }
}

#[test]
fn errors_in_what_is_reached_are_still_reported() {
    for (declarations, call) in [
        ("int g() { return f(); }", "g()"),
        ("static int s = f();", "s"),
        ("int g(int x = f()) { return x; }", "g()"),
        ("template <class T> T g() { return f(); }", "g<int>()"),
        (
            "struct S { int operator+(S s) { return f(); } }; static S s;",
            "s + s",
        ),
    ] {
        for fault in ["missing", "1 +"] {
            let source = format!(
                "int unused() {{ ? }}\nint f() {{ return {fault}; }}\n{declarations}
                 {MAIN} {{ io[0] = {call}; }}"
            );
            assert_eq!(lines(&errors_with(&source, &reached_only())), [2]);
        }
    }
}

#[test]
fn what_is_not_reached_leaves_no_mark_on_the_module() {
    let source = format!(
        "template <class T> struct Count {{ static int calls; T get() {{ return calls++; }} }};
         template <class T> int Count<T>::calls = 3;
         int twice(int x, int y = 2) {{ return x * y; }}
         float unreached() {{
             static int state = twice(4);
             globallycoherent RWStructuredBuffer<int> coherent = ResourceDescriptorHeap[1];
             SamplerState filter = SamplerDescriptorHeap[0];
             Count<float> count;
             return count.get() + state + coherent[0];
         }}
         {MAIN} {{
             RWStructuredBuffer<int> plain = ResourceDescriptorHeap[0];
             Count<int> count;
             io[0] = twice(plain[0]) + count.get();
         }}"
    );
    let mut options = Options::default();
    assert_same_module(&source, options.clone());
    (options.keep_resources, options.optimise) = (true, false);
    assert_same_module(&source, options);
}

#[test]
fn functions_that_nothing_calls_can_be_reached() {
    let hull = "struct Factors { float edges[2] : SV_TessFactor; };
        namespace n { Factors patch() { return (Factors)1; } }
        [domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")]
        [outputcontrolpoints(2)] [patchconstantfunc(\"patch\")]
        float main(InputPatch<float, 2> points : P) : P { return points[0]; }";
    assert_same_module(hull, Options::default());

    let library = "RWStructuredBuffer<int> io; int f() { return 1; }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void first() { io[0] = f(); }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void second() { io[1] = f(); }";
    let mut options = Options::default();
    options.entry_points = EntryPoints::Library;
    assert_same_module(library, options);

    let mut options = Options::default();
    options.keep_uncalled = true;
    assert_same_module(&format!("int f() {{ return 1; }} {MAIN} {{}}"), options);
}

#[test]
fn every_shader_of_the_suite_gives_the_same_module() {
    let mut compared = 0;
    for text in crate::suite_shaders().concat() {
        let compile = |options| Compiler::new().compile(Source::text("a.hlsl", &text), &options);
        if let Ok(every) = compile(Options::default()) {
            assert_eq!(
                every.words(),
                compile(reached_only()).unwrap().words(),
                "{text}"
            );
            compared += 1;
        }
    }
    assert!(compared > 100, "only {compared} compile by themselves");
}

#[test]
fn a_body_is_parsed_without_what_is_declared_after_it() {
    compile(&format!(
        "static int a = 2, b = 3, c = 4;
         namespace types {{ struct b {{ int x; }}; }}
         namespace n {{
             int f() {{ a * b; return (a) - b + (c < b) + (b > (c)); }}
             struct a {{ int x; }};
             template <int N> struct c {{ int x; }};
             using namespace types;
         }}
         {MAIN} {{ io[0] = n::f(); }}"
    ));
}

#[test]
fn messages_come_in_the_order_of_the_source() {
    let source = |value: &str| {
        format!(
            "float2 unreached() {{ return {value}; }}
             static float2 between = {value};
             float2 reached() {{ return {value}; }}
             {MAIN} {{ float2 v = reached() + {value}; }}"
        )
    };
    assert_eq!(lines(&errors(&source("(float3x3)1"))), [1, 2, 3, 4]);
    assert_eq!(lines(&errors(&source("1 +"))), [1, 2, 3, 4]);
    assert_eq!(
        lines(&warnings(&source("float4(1, 2, 3, 4)"))),
        [1, 2, 3, 4]
    );
    assert_eq!(
        lines(&warnings(&source("static_cast<int>(1)"))),
        [1, 2, 3, 4]
    );
}

#[test]
fn a_missing_brace_is_found_where_it_is_missing() {
    let source =
        format!("namespace n {{\nint f() {{ if (1) {{ return 1; }}\nint g() {{}}\n}} {MAIN} {{}}");
    for options in [Options::default(), reached_only()] {
        let messages = errors_with(&source, &options);
        assert!(messages.contains("a `}` may be missing"), "{messages}");
        assert_eq!(lines(&messages), [3]);
    }
}

#[test]
fn what_one_unreached_body_first_needs_lasts_for_the_next() {
    let messages = warnings(&format!(
        "int f(float4 v = float4(1, 2, 3, 4) * sin(1)) {{ return v.x; }}
         template <class T> T pass(T x) {{ return x; }}
         int first() {{ struct L {{ int get(int x = 1) {{ return x; }} }}; L l; return pass(l).get() + f(); }}
         int second() {{ return f() + pass(1); }}
         float2 third() {{ return pass(float3(f(), 0, 0)); }}
         {MAIN} {{}}"
    ));
    assert_eq!(lines(&messages), [5]);
}
