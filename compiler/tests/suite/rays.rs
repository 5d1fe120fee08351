//! What the executed cases cannot show of ray tracing: reflection, NVIDIA's form and mistakes.

use hlslc::reflection::{DataShape, PayloadKind};
use hlslc::{Options, Target};

use crate::entry_points::library;
use crate::shaders::{compile, compile_with, errors, errors_with, listing, listing_with};
use crate::stages::assert_has;

const TYPES: &str = "
    RaytracingAccelerationStructure world;
    struct Light { float3 colour; bool seen; };
    struct Spot { float2 at; };";

const PIPELINE: &str = r#"
    struct Record { float gain; float3 tint; float last[2]; };
    [[vk::shader_record_ext]] ConstantBuffer<Record> record;
    RWStructuredBuffer<float3> results;
    [shader("raygeneration")] void start() {
        Light light = (Light)0;
        Spot spot = { 1, 2 };
        TraceRay(world, 0, 1, 0, 0, 0, (RayDesc)0, light);
        CallShader(0, spot);
        results[WaveGetLaneIndex()] = light.colour + spot.at.x;
    }
    [shader("intersection")] void shape() { Spot spot = { RayTCurrent().xx }; ReportHit(1, 0, spot); }
    [shader("anyhit")] void cut(inout Light light, Spot spot) {
        if (spot.at.x < 0) IgnoreHit();
        AcceptHitAndEndSearch();
    }
    [shader("closesthit")] void shade(inout Light light, Spot spot) { light.colour = record.tint * RayTCurrent(); }
    [shader("callable")] void turn(inout Spot spot) { spot.at = spot.at.yx; }"#;

#[test]
fn reflection_gives_payloads_and_shader_records() {
    let shader = compile_with(&format!("{TYPES}{PIPELINE}"), &library());
    let reflection = shader.reflection();
    let payloads = |entry: usize| {
        let all = reflection.entry_points[entry].payloads.iter();
        let mut all: Vec<_> = all
            .map(|each| (each.kind, each.incoming, each.size))
            .collect();
        all.sort_by_key(|each| each.2);
        all
    };
    assert_eq!(
        payloads(0),
        [
            (PayloadKind::Callable, false, 8),
            (PayloadKind::Ray, false, 16)
        ]
    );
    assert_eq!(payloads(1), [(PayloadKind::HitAttributes, false, 8)]);
    assert_eq!(
        payloads(3),
        [
            (PayloadKind::HitAttributes, true, 8),
            (PayloadKind::Ray, true, 16)
        ]
    );
    let DataShape::Struct { members, .. } = &reflection.shader_records[0].contents.shape else {
        panic!("{reflection:#?}");
    };
    assert_eq!(
        members.iter().map(|each| each.offset).collect::<Vec<_>>(),
        [0, 4, 16]
    );
    assert_eq!(reflection.resource("results").unwrap().binding, 1);
}

#[test]
fn each_extension_has_its_own_instructions() {
    let source = format!("{TYPES}{PIPELINE}");
    let khronos = listing_with(&source, &library());
    assert_has(
        &khronos,
        &[
            "SPV_KHR_ray_tracing",
            "TraceRayKHR",
            "IgnoreIntersectionKHR",
        ],
    );
    assert!(!khronos.contains("RayQuery"), "{khronos}");
    // The lane's index, and the end of the ray in the intersection shader alone.
    assert_eq!(khronos.matches("Volatile").count(), 2, "{khronos}");
    let mut options = library();
    options.nv_ray_tracing = true;
    assert_has(
        &listing_with(&source, &options),
        &["SPV_NV_ray_tracing", "TraceNV", "ExecuteCallableNV"],
    );
}

#[test]
fn the_vulkan_memory_model_marks_the_loads_of_what_can_change() {
    let mask = r#"
        [[vk::ext_capability(64), vk::ext_builtin_input(4416)]] static const uint4 own_bit;
        [shader("miss")] void sky(inout Light light) { light.colour = own_bit.y; }"#;
    let mut options = library();
    options.vulkan_memory_model = true;
    let listing = listing_with(&format!("{TYPES}{PIPELINE}{mask}"), &options);
    let marked = listing.lines().filter(|line| line.contains("Volatile"));
    let loads: Vec<_> = marked.map(|line| line.contains("Load")).collect();
    assert_eq!(loads, [true; 3], "{listing}");
}

/// The locations are those of DXC 1.8.
#[test]
fn payloads_are_numbered_breadth_first() {
    let source = r#"
        struct Glow { float amount; };
        #define TRACE(T, name) T name = (T)0; TraceRay(world, 0, 1, 0, 0, 0, (RayDesc)0, name);
        void inner() { TRACE(Light, third) }
        void outer() { inner(); }
        void beside() { TRACE(Spot, second) Spot only = (Spot)0; CallShader(0, only); }
        [shader("raygeneration")] void start() { outer(); beside(); TRACE(Glow, first) }"#;
    assert_has(
        &listing_with(&format!("{TYPES}{source}"), &library()),
        &[
            "(first) Location 0",
            "(second) Location 1",
            "(third) Location 2",
            "(only) Location 0",
        ],
    );
}

#[test]
fn intrinsics_give_the_stage_away() {
    for (function, stage) in [
        (
            "void main() { Spot s = (Spot)0; CallShader(0, s); }",
            "raygeneration",
        ),
        ("void main() { ReportHit(1, 0, (Spot)0); }", "intersection"),
        (
            "void main(inout Light l, Spot s) { IgnoreHit(); }",
            "anyhit",
        ),
    ] {
        assert_eq!(
            compile(&format!("{TYPES}{function}")).reflection().stage,
            stage
        );
    }
}

#[test]
fn a_query_must_allow_micromaps() {
    let query = |ty: &str| {
        format!(
            "{TYPES} [numthreads(1, 1, 1)] void main() {{
                RayQuery<{ty}> query;
                query.TraceRayInline(world, RAY_FLAG_FORCE_OMM_2_STATE, 1, (RayDesc)0);
            }}"
        )
    };
    assert_has(
        &errors(&query("0")),
        &["lacks `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`"],
    );
    assert_has(
        &listing(&query("0, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS")),
        &["SPV_EXT_opacity_micromap"],
    );
}

#[test]
fn mistakes_are_located_errors() {
    for (stage, function, said) in [
        (
            "miss",
            "void main() {}",
            "`miss` shaders take one parameter",
        ),
        ("miss", "void main(Light l) {}", "`l` must be `inout`"),
        (
            "miss",
            "float main(inout Light l) { return 1; }",
            "return nothing",
        ),
        (
            "closesthit",
            "void main(inout Light l, float2 at) {}",
            "`at` must be a struct",
        ),
        (
            "miss",
            "void main(inout Light l) { l.seen = HitKind(); }",
            "only anyhit and closesthit shaders can",
        ),
        (
            "anyhit",
            "void main(inout Light l, Spot s) { CallShader(0, l); }",
            "an anyhit shader cannot use `CallShader`",
        ),
        (
            "raygeneration",
            "void main() { float x; CallShader(0, x); }",
            "not a struct",
        ),
        (
            "intersection",
            "void main() { ReportHit(1, 0, (Spot)0); ReportHit(1, 0, (Light)0); }",
            "attributes of only one type",
        ),
    ] {
        let source = format!("{TYPES} [shader(\"{stage}\")] {function}");
        assert_has(&errors(&source), &[said, "test.hlsl:4:"]);
    }
    let record =
        "[[vk::shader_record_ext]] cbuffer R { float x; }; float main() : SV_Target { return x; }";
    assert_has(
        &errors(record),
        &["a pixel shader cannot use a shader record"],
    );
    let mut options = Options::default();
    options.target = Target::Wgpu;
    let said = errors_with("[shader(\"raygeneration\")] void main() {}", &options);
    assert_has(
        &said,
        &["cannot express `raygeneration` shaders", "test.hlsl:1:"],
    );
}

#[test]
fn a_shader_that_calls_others_is_not_asked_to_reconverge() {
    let source = format!(
        r#"{TYPES}
        [shader("raygeneration")] void start() {{ Spot spot = {{ 1, 2 }}; CallShader(0, spot); }}
        [shader("callable")] void shift(inout Spot spot) {{ spot.at++; }}"#
    );
    let mut options = library();
    options.maximal_reconvergence = true;
    let text = listing_with(&source, &options);
    assert_eq!(text.matches("MaximallyReconverges").count(), 1, "{text}");
}
