//! Entry points and attributes as `dxc -spirv` takes them. Each row was tried on DXC 1.8 and 1.9.

use hlslc::{Options, Stage};

use crate::shaders::{compile_with, errors, listing, warnings};
use crate::stages::assert_has;

/// The warnings of a shader under a profile of shader model 6 with this minor version.
#[track_caller]
fn refusals(stage: Stage, minor: u8, source: &str) -> String {
    let mut options = Options::default();
    (options.stage, options.shader_model) = (Some(stage), Some((6, minor)));
    options.vulkan = hlslc::VulkanVersion::V1_2;
    let shader = compile_with(source, &options);
    let all = shader.warnings().iter();
    let refused = all.filter(|each| each.flag == Some("not-in-dxc"));
    refused.map(ToString::to_string).collect()
}

#[test]
fn what_dxc_refuses_compiles_with_a_warning() {
    use Stage::*;
    for (stage, minor, source, said) in [
        (
            Vertex,
            0,
            "[[vk::constant_id(1)]] const double a = 1; void main() {}",
            "at most 32 bits",
        ),
        (
            Vertex,
            0,
            "struct S { int a; }; [[vk::push_constant]] S a; [[vk::push_constant]] S b; void main() {}",
            "one declaration",
        ),
        (
            Pixel,
            0,
            "void main(uint a : SV_ViewID) {}",
            "from shader model 6.1",
        ),
        (
            Pixel,
            0,
            "void main(centroid int a : A) {}",
            "interpolate an integer",
        ),
        (
            Pixel,
            0,
            "void main(float4 a : SV_Position, float4 b : SV_Position) {}",
            "declared twice",
        ),
        (
            Pixel,
            0,
            "float main(float2 a : SV_Position) : SV_Target { return a.x; }",
            "this type",
        ),
        (Pixel, 0, "int main() : SV_Depth { return 1; }", "this type"),
        (
            Pixel,
            0,
            "float main(uniform float a) : SV_Target { return a; }",
            "a uniform",
        ),
        (
            Pixel,
            0,
            "[[vk::index(1)]] float main() : SV_Target { return 1; }",
            "needs `vk::location`",
        ),
        (
            Vertex,
            0,
            "[[vk::location(1)]] Texture2D t; void main() {}",
            "only on a function",
        ),
        (
            Vertex,
            0,
            "[[vk::counter_binding(1)]] StructuredBuffer<int> b; void main() {}",
            "has a counter",
        ),
        (
            Vertex,
            0,
            "[[vk::constant_id(1)]] static const int a = 1; void main() {}",
            "not `static`",
        ),
        (
            Vertex,
            0,
            "struct V { float a : A; }; void f(PointStream<V> s) {} void main() {}",
            "`inout`",
        ),
        (
            Compute,
            5,
            "[WaveSize(32)] [numthreads(1, 1, 1)] void main() {}",
            "from shader model 6.6",
        ),
        (
            Compute,
            8,
            "[WaveSize(16, 8)] [numthreads(1, 1, 1)] void main() {}",
            "the least wave size",
        ),
        (
            Miss,
            7,
            "struct P { float a; }; void main(inout P p) {}",
            "`[raypayload]`",
        ),
    ] {
        assert_has(&refusals(stage, minor, source), &[said]);
    }
}

#[test]
fn what_dxc_takes_has_no_such_warning() {
    use Stage::*;
    for (stage, minor, source) in [
        (Pixel, 1, "void main(uint a : SV_ViewID) {}"),
        (
            Pixel,
            0,
            "struct S { int a : A; }; void main(linear S s) {}",
        ),
        (Pixel, 0, "void main(float2 unread : SV_Position) {}"),
        (
            Vertex,
            0,
            "half4 main(bool id : SV_VertexID) : SV_Position { return id; }",
        ),
        (
            Compute,
            8,
            "[WaveSize(8, 32, 16)] [numthreads(1, 1, 1)] void main(uint4 id : SV_GroupID) {}",
        ),
        (Miss, 6, "struct P { float a; }; void main(inout P p) {}"),
    ] {
        assert_eq!(refusals(stage, minor, source), "", "{source}");
    }
}

#[test]
fn payload_qualifiers_pair_writers_with_readers() {
    let said = |qualifiers: &str| {
        let payload = format!("struct [raypayload] P {{ float a : {qualifiers}; }};");
        refusals(Stage::Miss, 7, &(payload + "void main(inout P p) {}"))
    };
    for qualifiers in [
        "write(miss) : read(caller)",
        "write(caller,) : read(miss)",
        "write(anyhit) : read(anyhit, closesthit)",
        "write() : read()",
    ] {
        assert_eq!(said(qualifiers), "", "{qualifiers}");
    }
    for (qualifiers, part) in [
        ("write(miss, caller) : read(miss)", "a later stage"),
        ("write() : read(caller)", "an earlier stage"),
        ("write(Caller) : read(miss)", "takes only `caller`"),
        ("write(caller) : read(miss) : read(caller)", "one `read`"),
    ] {
        assert_has(&said(qualifiers), &[part]);
    }
}

#[test]
fn attributes_mean_what_they_mean_in_dxc() {
    let twice = listing("[numthreads(2, 1, 1)] [numthreads(4, 1, 1)] void main() {}");
    assert_has(&twice, &["LocalSize 4 1 1"]);
    let on_struct = "struct S { uint a : A; }; [[vk::location(3)]] S main() { return (S)1; }";
    assert_has(
        &listing(on_struct),
        &["(out.var.A) Location 0", "(out.var.A) Flat"],
    );
    assert_has(&warnings(on_struct), &["on a struct is ignored"]);
    let misspelt = warnings("[[vk::bindng(1)]] Texture2D t; [numthreads(1, 1, 1)] void main() {}");
    assert_has(&misspelt, &["did you mean `vk::binding`?"]);
    for promises in [
        "[[vk::stencil_ref_less_equal_back]] [[vk::stencil_ref_unchanged_back]] float main() : SV_Depth",
        "[[vk::depth_unchanged]] float main() : SV_DepthLessEqual",
    ] {
        let source = format!("{promises} {{ return 1; }}");
        assert_has(&errors(&source), &["two different promises"]);
    }
}

#[test]
fn a_field_of_a_built_in_struct_is_blamed_where_the_struct_is_used() {
    let text = errors("[shader(\"vertex\")] RayDesc main() { return (RayDesc)0; }");
    assert!(
        text.contains("has no semantic") && text.contains("test.hlsl:1:"),
        "{text}"
    );
}
