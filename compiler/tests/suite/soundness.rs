//! What a software adapter forgives and a GPU need not, and what a module declares without need.

use hlslc::{BufferLayout, Options, Stage};

use crate::shaders::{compile, compile_with, errors, listing, listing_with, warnings};

fn compute(globals: &str, body: &str) -> String {
    format!("{globals}\n[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{\n{body}\n}}")
}

fn bindings(source: &str) -> Vec<String> {
    let shader = compile(source);
    let resources = shader.reflection().resources.iter();
    resources
        .map(|each| format!("{} {}", each.name, each.binding))
        .collect()
}

#[test]
fn precise_reaches_the_arithmetic_of_intrinsics() {
    for (call, operations) in [
        ("mad(a, b, a)", 1),
        ("lerp(a, b, a)", 3),
        ("cross(a, b)", 3),
        ("length(a)", 1),
    ] {
        let text = listing(&format!(
            "void main(float3 a : A, float3 b : B, out precise float3 o : SV_Target) {{ o = {call}; }}"
        ));
        assert_eq!(text.matches("NoContraction").count(), operations, "{text}");
    }
}

#[test]
fn a_quad_read_is_never_a_shuffle() {
    let text =
        listing("uint k; float main(float v : V) : SV_Target { return QuadReadLaneAt(v, k); }");
    assert_eq!(
        text.matches("GroupNonUniformQuadBroadcast").count(),
        4,
        "{text}"
    );
    assert!(!text.contains("Shuffle"), "{text}");
}

#[test]
fn views_of_one_buffer_are_aliased() {
    let text = listing(&compute(
        "globallycoherent RWByteAddressBuffer b;",
        "b.Store(0, 1); b.InterlockedAdd64(0, 1);",
    ));
    for decoration in ["Aliased", "Coherent"] {
        assert_eq!(text.matches(decoration).count(), 2, "{text}");
    }
    let shared = "[[vk::binding(0)]] RWStructuredBuffer<uint> a; [[vk::binding(0)]] StructuredBuffer<float> b;";
    assert_eq!(
        listing(&compute(shared, "a[0] = b[1];"))
            .matches("Aliased")
            .count(),
        2
    );
    let apart =
        "RWStructuredBuffer<uint> a : register(u0); StructuredBuffer<float> b : register(t0);";
    assert!(!listing(&compute(apart, "a[0] = b[1];")).contains("Aliased"));
}

#[test]
fn a_float_is_exchanged_as_its_bits() {
    let globals = "RWStructuredBuffer<float> b; groupshared float g;";
    let text = listing(&compute(
        globals,
        "float x; InterlockedExchange(g, 1.5, x); InterlockedExchange(b[0], x, x);",
    ));
    let exchanges = text.lines().filter(|line| line.contains("AtomicExchange"));
    assert_eq!(
        exchanges.filter(|line| line.contains("int")).count(),
        2,
        "{text}"
    );
}

#[test]
fn glslangs_layout_needs_no_feature_outside_its_conventions() {
    let mut options = Options::default();
    options.conventions.layout = BufferLayout::Glslang;
    let source = compute(
        "cbuffer C { float a[2]; float b; }; RWBuffer<float> o;",
        "o[0] = a[1] + b;",
    );
    let shader = compile_with(&source, &options);
    crate::shaders::validate(&shader.to_bytes(), &Options::default());
    assert!(shader.reflection().to_json().contains("\"offset\": 20"));
}

#[test]
fn a_struct_with_a_resource_is_legalised_whichever_field_is_used() {
    let mut options = Options::default();
    options.optimise = false;
    let source = compute(
        "struct E {}; struct S { E e; float f; Texture2D t; };",
        "E e; S s; s.e = e; s.f = 1;",
    );
    assert!(!listing_with(&source, &options).contains("TypeImage"));
}

#[test]
fn contradictions_are_located_errors() {
    let traced =
        "RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0);";
    for (source, message) in [
        (
            compute("RaytracingAccelerationStructure scene;", traced),
            "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS",
        ),
        (
            compute("", "float4 whole; modf(float2(i, 1), whole);"),
            "`modf`",
        ),
        (
            compute(
                "template <class T> static const int n = 0;
                 template <class T> template <class U> static const int n<T[2]> = 1;",
                "int x = n<int[2]>;",
            ),
            "this does not declare `n<",
        ),
    ] {
        let text = errors(&source);
        assert!(
            text.contains(message) && text.contains("test.hlsl:"),
            "{text}"
        );
    }
}

#[test]
fn a_comment_that_swallows_code_is_warned_of() {
    let text = warnings(&compute("#define A \\\n 1", "// c:\\\ni = A;"));
    assert!(
        text.contains("part of the comment") && text.contains("test.hlsl:4:6"),
        "{text}"
    );
    assert_eq!(warnings(&compute("", "// /\\\n// \\/\n// \\\n")), "");
}

#[test]
fn a_resource_for_an_unread_component_has_no_binding() {
    let globals =
        "StructuredBuffer<uint64_t> unread; StructuredBuffer<float> read; RWBuffer<float> o;";
    let body = "float2 sum = 0; for (uint k = 0; k < i; k++) sum += float2(unread[k], read[k]) * 2; o[0] = sum.y;";
    assert_eq!(bindings(&compute(globals, body)), ["read 1", "o 2"]);
    assert!(!listing(&compute(globals, body)).contains("Int64"));
}

#[test]
fn automatic_bindings_are_dxcs() {
    let with = |globals: &str, sum: &str| {
        bindings(&compute(
            &format!("{globals} RWBuffer<float> o;"),
            &format!("o[0] = {sum};"),
        ))
    };
    assert_eq!(with("cbuffer Empty {}", "0"), ["o 0"]);
    assert_eq!(
        with("cbuffer C { Buffer<float> b; }", "b[0]"),
        ["b 0", "o 1"]
    );
    let gap = "Buffer<float> t : register(t1); struct S { Buffer<float> a, b; }; S s;";
    assert_eq!(with(gap, "s.a[0]"), ["s.a 2", "o 0"]);
    assert_eq!(
        with("cbuffer C { float c; Buffer<float> b; }", "c + b[0]"),
        ["C 1", "b 0", "o 2"]
    );
    assert_eq!(
        with("struct S { Buffer<float> b[3]; }; S s;", "s.b[1][0]"),
        ["s.b[1] 1", "o 3"]
    );
}

#[test]
fn an_integer_output_of_a_vertex_shader_is_flat() {
    let mut options = Options::default();
    options.stage = Some(Stage::Vertex);
    let shader = compile_with(
        "void main(out uint a : A, out float b : B) { a = 1; b = 2; }",
        &options,
    );
    let outputs = shader.reflection().outputs.iter();
    assert_eq!(
        Vec::from_iter(outputs.map(|output| output.flat)),
        [true, false]
    );
}
