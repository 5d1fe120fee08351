//! Intrinsics whose results no adapter here can show.

use hlslc::{Conventions, Form, Options, Target};

use crate::shaders::{compile, compile_with, errors, errors_with, listing, print};

/// Panics unless each of `parts` is in `text`, in this order.
#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        let found = rest.split_once(part);
        found
            .unwrap_or_else(|| panic!("no `{part}` in order in:\n{text}"))
            .1
    });
}

const AT_VERTEX: &str = "
    float2 corner(float2 value, uint vertex) { return GetAttributeAtVertex(value, vertex); }
    float4 main(nointerpolation float2 uv : UV) : SV_Target { return float4(corner(uv, 2), uv); }";

#[test]
fn an_input_read_at_a_vertex_becomes_an_array_of_three() {
    assert_in_order(
        &listing(AT_VERTEX),
        &["FragmentBarycentricKHR", "PerVertexKHR", "TypeArray"],
    );
    assert_in_order(
        &print(AT_VERTEX, Form::Ir),
        &["%0: float2 = Load @in.var.UV[0]", "UV[2]", "%1 %0"],
    );
    assert_eq!(
        compile(AT_VERTEX).reflection().inputs[0].hlsl_type,
        "float2"
    );
}

#[test]
fn a_vertex_is_read_only_from_a_flat_input_and_not_for_wgpu() {
    let smooth = errors(&AT_VERTEX.replace("nointerpolation", ""));
    assert!(smooth.contains("`nointerpolation` input"), "{smooth}");
    let mut options = Options::default();
    options.target = Target::Wgpu;
    let wgpu = errors_with(AT_VERTEX, &options);
    assert!(wgpu.contains("`GetAttributeAtVertex`"), "{wgpu}");
}

#[test]
fn a_multisampled_texel_is_written_at_its_sample() {
    let source = "
        RWTexture2DMSArray<uint> image;
        [numthreads(1, 1, 1)] void main() {
            image.sample[3][uint3(4, 5, 6)] += 7;
            image[uint3(4, 5, 6)] = 8;
            InterlockedAdd(image.sample[2][uint3(4, 5, 6)], 9);
        }";
    compile(source);
    assert_in_order(
        &print(source, Form::Ir),
        &[
            "Load", "6) 3", "Store", "6) 3", "Store", "6) 0", "Atomic", "6) 2 9",
        ],
    );
}

#[test]
fn tessellation_factors_follow_the_partitioning() {
    for (partitioning, rounded) in [
        ("integer", "(1.0, 5.0, 64.0)"),
        ("pow2", "(1.0, 8.0, 64.0)"),
        ("fractional_odd", "(1.0, 4.5, 63.0)"),
        ("fractional_even", "(2.0, 4.5, 64.0)"),
    ] {
        let source = format!(
            r#"
            struct Factors {{ float3 edges : EDGES; float inside : SV_InsideTessFactor;
                              float outside[3] : SV_TessFactor; }};
            Factors patch() {{
                Factors factors = (Factors)0;
                float unrounded;
                float3 raw = {{ 0, 4.5, 99 }};
                ProcessTriTessFactorsMin(raw, 1, factors.edges, factors.inside, unrounded);
                return factors;
            }}
            [domain("tri")] [partitioning("{partitioning}")] [outputtopology("triangle_cw")]
            [outputcontrolpoints(3)] [patchconstantfunc("patch")]
            float4 main() : CORNER {{ return 0; }}"#
        );
        assert_in_order(&print(&source, Form::Ir), &[rounded]);
    }
}

#[test]
fn a_ray_query_adds_its_own_flags_and_tells_intersections_apart() {
    let source = "
        RaytracingAccelerationStructure scene;
        RWStructuredBuffer<float3x4> transforms;
        [numthreads(1, 1, 1)] void main() {
            RayDesc ray = { float3(1, 2, 3), 0.5, float3(4, 5, 6), 100 };
            RayQuery<RAY_FLAG_CULL_OPAQUE> query;
            query.TraceRayInline(scene, RAY_FLAG_SKIP_TRIANGLES, 0x7f, ray);
            transforms[0] = query.CandidateObjectToWorld3x4();
            transforms[1] = query.CommittedWorldToObject3x4();
        }";
    assert_in_order(
        &print(source, Form::Ir),
        &[
            "320 127 (1.0, 2.0, 3.0) 0.5 (4.0, 5.0, 6.0) 100.0",
            "ObjectToWorld",
            " 0\n",
            "Transpose",
            "WorldToObject",
            " 1\n",
            "Transpose",
        ],
    );
}

#[test]
fn a_named_shader_model_from_5_1_has_no_direct3d9_sampling() {
    let source = "
        sampler2D image;
        float4 main(float2 uv : UV) : SV_Target { return tex2D(image, uv); }";
    compile(source);
    let mut options = Options::default();
    options.shader_model = Some((5, 0));
    compile_with(source, &options);
    options.shader_model = Some((5, 1));
    assert_in_order(
        &errors_with(source, &options),
        &["`tex2D` in shader model 5.1 or later"],
    );
}

#[test]
fn a_folded_remainder_rounds_as_a_gpu_does() {
    // Exactly, the remainder of these two floats is 2^-28.
    compile("static_assert(fmod(0.15f, 0.05f) == 0); float4 main() : SV_Target { return 0; }");
}

#[test]
fn glslang_takes_atomics_on_vectors_and_sums_of_floats() {
    let source = "
        groupshared uint3 counts;
        groupshared float total;
        [numthreads(1, 1, 1)] void main() {
            InterlockedOr(counts, 1);
            InterlockedAdd(total, 0.5);
        }";
    let mut options = Options::default();
    options.conventions = Conventions::glslang();
    let listing = hlslc::listing(compile_with(source, &options).words()).unwrap();
    assert_in_order(
        &listing,
        &["AtomicOr", "AtomicOr", "AtomicOr", "AtomicFAdd"],
    );
}
