//! WGSL for browsers, and what WGSL and MSL need beyond naga's reading of a module.

use hlslc::{Compiler, Options, Shader, Source, Target};

use crate::shaders::{compile_with, errors_with};

fn options(target: Target) -> Options {
    let mut options = Options::default();
    (options.target, options.enable_16bit_types) = (target, true);
    options
}

fn for_browser(source: &str) -> Shader {
    compile_with(source, &options(Target::Webgpu))
}

fn wgsl(source: &str) -> String {
    for_browser(source).to_wgsl().unwrap()
}

/// The body is on line 4.
fn compute(body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> o; StructuredBuffer<uint> fixed; groupshared uint shared_word; static uint kept;
        uint half_of(uint x) {{ return x / 2 + x % 3 * x + x / 5; }} void sync() {{ GroupMemoryBarrierWithGroupSync(); }}
        [numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex, uint3 g : SV_GroupID) {{
        {body} }}"
    )
}

#[test]
fn a_branch_that_wgsl_can_prove_uniform_costs_nothing() {
    for body in [
        "if (g.x > 1) return; sync();",
        "kept = g.y; if (kept) sync();",
        "for (uint k = 0; k < fixed[g.x]; k++) { if (i < k) o[i] = k; sync(); }",
        "uint k; for (k = i; k < 99; k += 64) o[k] = 0; for (k = 0; k < 4; k++) sync();",
        "o[i] = half_of(i); if (half_of(g.x)) sync();",
        "switch (i) { case 0: o[0] = 1; break; } sync();",
    ] {
        let text = wgsl(&compute(body));
        assert!(
            text.contains("workgroupBarrier") && !text.contains("workgroupUniformLoad"),
            "{text}"
        );
    }
    assert!(wgsl(&compute("if (g.x > 1) return; sync();")).contains("(group_id: vec3<u32>)"));
}

#[test]
fn a_branch_on_shared_memory_is_agreed_once() {
    for body in [
        "if (shared_word) return; for (uint k = 0; k < 4; k++) sync();",
        "do sync(); while (o[0]);",
        "switch (o[g.x]) { case 1: sync(); }",
        "uint count = 1; if (shared_word) count = 2; while (count--) sync();",
    ] {
        let text = wgsl(&compute(body));
        assert_eq!(text.matches("workgroupUniformLoad").count(), 1, "{text}");
    }
}

#[test]
fn a_barrier_that_may_diverge_is_refused_with_its_branch() {
    for body in [
        "if (i > 1) return; AllMemoryBarrierWithGroupSync();",
        "for (;;) { AllMemoryBarrierWithGroupSync(); if (o[i]) break; }",
        "uint x = 0; for (uint k = 0; k < 4; k++) { if (x) AllMemoryBarrierWithGroupSync(); x = i; }",
        "uint x = 0; if (i) x = 1; if (x) AllMemoryBarrierWithGroupSync();",
        "if (WaveActiveSum(g.x)) AllMemoryBarrierWithGroupSync();",
        "if (shared_word) DeviceMemoryBarrier();",
    ] {
        let text = errors_with(&compute(body), &options(Target::Webgpu));
        for part in [
            "only some of the group",
            "may differ within the group",
            "test.hlsl:4:",
            "help: ",
        ] {
            assert!(text.contains(part), "{part}\n{text}");
        }
    }
}

#[test]
fn wgpu_warns_of_a_memory_barrier_that_may_diverge() {
    let flags = |body| {
        let shader = compile_with(&compute(body), &options(Target::Wgpu));
        Vec::from_iter(shader.warnings().iter().map(|warning| warning.flag))
    };
    assert_eq!(
        flags("if (i == 0) DeviceMemoryBarrier();"),
        [Some("divergent-barrier")]
    );
    assert_eq!(flags("if (g.x == 0) DeviceMemoryBarrier();"), []);
}

#[test]
fn a_compare_exchange_is_tried_until_it_is_made_or_refused() {
    let shader = for_browser(&compute(
        "uint old; InterlockedCompareExchange(o[0], 1, 2, old); o[1] = old;",
    ));
    for text in [shader.to_wgsl().unwrap(), shader.to_msl().unwrap()] {
        assert!(text.contains(".exchanged ||"), "{text}");
    }
}

#[test]
fn pixels_keep_their_derivatives_quads_and_sampling() {
    let source = "float main(centroid float v : V) : SV_Target { return v > 0 ? ddx(v) : QuadReadAcrossX(v); }";
    let text = wgsl(source);
    for part in [
        "enable subgroups;",
        "off, derivative_uniformity",
        "quadSwapX",
        "perspective, centroid",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    let for_wgpu =
        Compiler::new().compile(Source::text("test.hlsl", source), &options(Target::Wgpu));
    assert!(
        for_wgpu
            .unwrap()
            .to_msl()
            .unwrap()
            .contains("quad_shuffle_xor")
    );
}

#[test]
fn nothing_that_a_browser_would_evaluate_is_infinite() {
    let text = wgsl("float main(float v : V) : SV_Target { return v * 1.#INF; }");
    assert!(
        text.contains("= 2139095040u;") && !text.contains("bitcast<f32>(2"),
        "{text}"
    );
}

#[test]
fn a_negative_zero_is_not_left_for_a_browser_to_evaluate() {
    for value in ["-0.0", "table[i]", "half(-0.0)"] {
        let text = wgsl(&format!(
            "static const float table[2] = {{ 1, -0.0 }};
            float main(uint i : I) : SV_Target {{ return {value}; }}"
        ));
        assert!(
            text.contains("= 2147483648u;") && !text.contains("-0"),
            "{text}"
        );
    }
}

#[test]
fn the_layers_of_an_array_are_counted() {
    let count = |ty: &str, sizes: &str| {
        let text = wgsl(&format!(
            "{ty}<float> t; uint3 main() : SV_Target {{ uint3 s = 0; t.GetDimensions({sizes}); return s; }}"
        ));
        text.matches("textureNumLayers(t)").count()
    };
    assert_eq!(count("Texture1DArray", "s.x, s.y"), 1);
    for ty in ["Texture2DArray", "TextureCubeArray", "RWTexture2DArray"] {
        assert_eq!(count(ty, "s.x, s.y, s.z"), 1);
    }
    assert_eq!(count("Texture3D", "s.x, s.y, s.z"), 0);
}

#[test]
fn the_largest_float_is_written_exactly() {
    let text = wgsl("float main(float v : V) : SV_Target { return v * -3.402823466e38; }");
    assert!(text.contains("-0x1.fffffep127f"), "{text}");
}

#[test]
fn a_loop_has_a_way_out_and_a_ballot_a_vote() {
    let text = wgsl(&compute("for (;;) o[i] = WaveActiveBallot(true).x;"));
    assert!(
        text.contains("break if false") && text.contains("subgroupBallot(true)"),
        "{text}"
    );
}

#[test]
fn reflection_lists_the_features() {
    let features = |source: &str| {
        for_browser(source)
            .reflection()
            .webgpu_features
            .clone()
            .unwrap()
    };
    assert_eq!(features(&compute("o[i] = 1;")), [""; 0]);
    assert_eq!(
        features(&compute("o[i] = WaveActiveSum(half(i));")),
        ["shader-f16", "subgroups"]
    );
    let stored = "[[vk::image_format(\"r8\")]] RWTexture2D<float> t;
        void main(uint id : SV_PrimitiveID, out float4 o : SV_Target) { o = t[id.xx]++; }";
    assert_eq!(
        features(stored),
        [
            "primitive-index",
            "texture-formats-tier1",
            "texture-formats-tier2"
        ]
    );
}

#[test]
fn a_short_integer_is_held_in_a_word() {
    let text =
        wgsl("RWStructuredBuffer<int16_t2> b; [numthreads(1, 1, 1)] void main() { b[0] *= b[1]; }");
    assert!(
        !text.contains("i16") && text.contains("array<atomic<u32>>"),
        "{text}"
    );
}

#[test]
fn wgpus_own_extensions_are_refused() {
    for (globals, value, feature) in [
        ("double d;", "d", "`double`"),
        ("int64_t w;", "w", "64-bit integers"),
        (
            "struct P { float f; }; [[vk::push_constant]] P p;",
            "p.f",
            "push constants",
        ),
        (
            "Texture2D t[]; SamplerState s;",
            "t[0].Sample(s, 0)",
            "an unbounded array",
        ),
    ] {
        let source = format!("{globals} float4 main() : SV_Target {{ return {value}; }}");
        let text = errors_with(&source, &options(Target::Webgpu));
        assert!(
            text.contains(&format!("`webgpu` target cannot express {feature}")),
            "{text}"
        );
    }
    let array = "Texture2D t[2]; SamplerState s; float4 main(uint i : I) : SV_Target { return t[i].Sample(s, 0); }";
    assert!(!wgsl(array).contains("binding_array"));
}

#[test]
fn what_nagas_writers_refuse_has_a_location() {
    let shader = compile_with(
        &compute("o[0] = sqrt(double(i)) * double(g.x);"),
        &options(Target::Wgpu),
    );
    let text = shader.to_msl().unwrap_err().to_string();
    assert!(
        text.contains("cannot express `double`") && text.contains("test.hlsl:4:"),
        "{text}"
    );

    let mut lenient = options(Target::Wgpu);
    lenient.conventions = hlslc::Conventions::glslang();
    let planes = "float4 main(out float4 a : SV_ClipDistance0, out float4 b : SV_ClipDistance1, out float c : SV_ClipDistance2)
        : SV_Position { a = b = c = 1; return 0; }";
    for (source, feature) in [
        (planes, "8"),
        ("[numthreads(20000, 1, 1)] void main() {}", "16384 threads"),
    ] {
        let text = errors_with(source, &lenient);
        assert!(
            text.contains(feature) && text.contains("test.hlsl:1:"),
            "{text}"
        );
    }
}

#[test]
fn a_long_sum_is_translated_in_parts() {
    let sum = format!("uint r = o[0]; {} o[0] = r;", "r += i;".repeat(14_000));
    let shader = compile_with(&compute(&sum), &options(Target::Wgpu));
    for text in [shader.to_wgsl().unwrap(), shader.to_msl().unwrap()] {
        assert!(text.lines().all(|line| line.len() < 1000));
    }
}

#[test]
fn inlining_nests_no_deeper_than_a_browser_allows() {
    let call = |n| {
        format!(
            "uint f{}(uint x) {{ if (x > {n}) return x; return f{n}(x * 3); }}\n",
            n + 1
        )
    };
    let calls: String = (0..200).map(call).collect();
    let main = compute("o[0] = f200(i);");
    assert!(wgsl(&format!("uint f0(uint x) {{ return x; }} {calls} {main}")).contains("199u"));
}

#[test]
fn a_long_chain_of_calls_is_inlined_or_refused_at_once() {
    let chain = |length: usize| {
        let call = |n| format!("uint f{}(uint x) {{ return f{n}(x + {n}); }}\n", n + 1);
        let calls: String = (0..length).map(call).collect();
        let main = compute(&format!("o[0] = f{length}(i);"));
        format!("uint f0(uint x) {{ return x; }} {calls} {main}")
    };
    let text = wgsl(&chain(16_000));
    assert!(text.matches("fn ").count() < 5 && text.contains("15999u"));

    let mut options = options(Target::Webgpu);
    options.optimise = false;
    let error = compile_with(&chain(2000), &options).to_wgsl().unwrap_err();
    let text = error.to_string();
    assert!(
        text.contains("more than the limit") && text.contains("test.hlsl:"),
        "{text}"
    );
}
