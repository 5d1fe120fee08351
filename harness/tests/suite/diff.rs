//! `shadeproof diff`. A faulty compiler is played by a module built from slightly different source.

use hlslc::{Compiler, Options, Source};

use crate::sandbox::{Finished, Sandbox, entries, finish};

const REMAINDERS: &str = "
    struct Cell { int tag; float2 ratio; float rest; };
    RWStructuredBuffer<Cell> cells;
    [numthreads(4, 1, 1)]
    void main(uint id : SV_DispatchThreadID) {
        float2 r = cells[id].ratio;
        cells[id].rest = fmod(r.x, r.y);
    }";

const VERTEX: &str = "
    cbuffer Camera { float4x4 view; };
    struct Out { float4 position : SV_Position; float2x2 basis : BASIS; nointerpolation int copy : COPY; };
    Out main(float3 corner : POSITION, int bone : BONE, uint instance : SV_InstanceID) {
        Out result = { mul(view, float4(corner, 1)) + 500, (float2x2)view, bone + instance };
        return result;
    }";

const PIXEL: &str = "
    struct Tint { float4 color; };
    [[vk::push_constant]] Tint tint;
    TextureCube sky;
    SamplerState smooth;
    void main(float3 ray : RAY, nointerpolation uint kind : KIND, bool front : SV_IsFrontFace,
              out float3 color : SV_Target0, out uint2 tags : SV_Target2, out float depth : SV_Depth) {
        color = sky.SampleLevel(smooth, ray, 0).rgb * tint.color.rgb;
        tags = uint2(kind, front);
        depth = frac(ray.x);
    }";

fn module(source: &str) -> Vec<u8> {
    let shader = Compiler::new().compile(Source::text("other.hlsl", source), &Options::default());
    bytemuck::cast_slice(shader.unwrap().words()).to_vec()
}

fn diff(sandbox: &Sandbox, arguments: &[&str]) -> Finished {
    finish(
        sandbox
            .program()
            .arg("diff")
            .args(["--rounds", "2"])
            .args(arguments),
    )
}

/// Holds `a.hlsl`, and `a.hlsl.spv` built from it with `old` replaced by `new`.
fn with_edit(source: &str, old: &str, new: &str) -> Sandbox {
    assert!(source.contains(old), "{old}");
    let sandbox = Sandbox::new();
    sandbox
        .write("a.hlsl", source)
        .write("a.hlsl.spv", module(&source.replace(old, new)));
    sandbox
}

fn edited(source: &str, old: &str, new: &str) -> Finished {
    diff(&with_edit(source, old, new), &["a.hlsl", "a.hlsl.spv"])
}

#[test]
fn every_stage_equals_itself_and_is_saved_as_a_case_that_passes() {
    let sandbox = Sandbox::new();
    let files = ["in/cells.hlsl", "in/deep/mesh.vert", "in/sky.frag.hlsl"];
    sandbox.write("in/body.hlsli", REMAINDERS);
    for (file, source) in files.into_iter().zip([REMAINDERS, VERTEX, PIXEL]) {
        sandbox
            .write(file, source)
            .write(&format!("{file}.spv"), module(source));
    }
    sandbox.write(files[0], "\u{feff}#include \"body.hlsli\"\r\n");
    let arguments = [&["--prebuilt", "--save", "."], &files[..]].concat();
    diff(&sandbox, &arguments).expect(0, &["3 equal; 0 different; 0 inconclusive"]);
    sandbox.run(&[]).expect(0, &[]);
    assert_eq!(
        sandbox.outcomes(),
        ["cells pass", "deep/mesh.vert pass", "sky.frag pass"]
    );
    diff(&sandbox, &arguments[..4]).expect(2, &["cells.hlsl is already there"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_module_without_source_or_names_is_saved_as_a_case() {
    const NAMES: [u32; 2] = [
        rspirv::spirv::Op::Name as u32,
        rspirv::spirv::Op::MemberName as u32,
    ];
    let sandbox = Sandbox::new();
    for (name, source) in [("cells", REMAINDERS), ("mesh", VERTEX), ("sky", PIXEL)] {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&module(source));
        let (mut stripped, mut rest) = (words[..5].to_vec(), &words[5..]);
        while let Some(&first) = rest.first() {
            let instruction = rest.split_off(..first as usize >> 16).unwrap();
            if !NAMES.contains(&(first & 0xffff)) {
                stripped.extend(instruction);
            }
        }
        let file = format!("{name}.spv");
        sandbox.write(&file, bytemuck::cast_slice(&stripped));
        diff(&sandbox, &[&file, &file, "--save", "."]).expect(0, &["equal"]);
    }
    let arguments = ["run", "--route", "spirv", "--results", "results.jsonl"];
    finish(sandbox.program().args(arguments)).expect(0, &[]);
    let mut outcomes = sandbox.outcomes();
    outcomes.dedup();
    assert_eq!(outcomes, ["cells pass", "mesh pass", "sky pass"]);
    sandbox.run(&["cells"]).expect(0, &[]);
    assert_eq!(sandbox.outcomes(), ["cells skip"]);
}

#[test]
fn a_wrong_sign_is_named_and_saved_as_a_case_that_fails() {
    let sandbox = with_edit(REMAINDERS, "fmod(r.x, r.y)", "r.x - r.y * floor(r.x / r.y)");
    let pieces = [
        "a.hlsl: different",
        "value: `cells[",
        "].rest` is ",
        " in a.hlsl.spv",
        "in round 2",
    ];
    diff(&sandbox, &["--prebuilt", "a.hlsl", "--save", "."]).expect(1, &pieces);
    sandbox.run(&[]).expect(101, &["values differ"]);
}

#[test]
fn rounding_is_within_the_tolerance_unless_that_is_narrowed() {
    let sandbox = with_edit(REMAINDERS, "fmod(r.x, r.y)", "fmod(r.x, r.y) * 1.00001");
    diff(&sandbox, &["--prebuilt", "a.hlsl"]).expect(0, &["a.hlsl: equal"]);
    diff(
        &sandbox,
        &["--prebuilt", "a.hlsl", "--ulps", "4", "--absolute", "0"],
    )
    .expect(1, &[]);
}

#[test]
fn vertex_outputs_are_seen_even_when_they_are_clipped() {
    edited(VERTEX, "+ 500", "+ float4(500, 500, 501, 500)")
        .expect(1, &["`SV_Position.z` of vertex 0 is"]);
    edited(VERTEX, "bone + instance", "bone").expect(1, &["`COPY0` of vertex 0", "in round 2"]);
}

#[test]
fn a_pixel_that_differs_leaves_pictures() {
    let sandbox = with_edit(PIXEL, "uint2(kind, front)", "uint2(kind, 1)");
    diff(&sandbox, &["--prebuilt", "a.hlsl"])
        .expect(1, &["`SV_Target2.y` at (", "is 0 in hlslc, and 1 in"]);
    assert_eq!(
        entries(&sandbox.path("target/diff/a")),
        ["difference.png", "first.png", "second.png"]
    );
}

#[test]
fn interfaces_are_compared() {
    for (source, old, new, finding) in [
        (
            PIXEL,
            "[[vk::push_constant]]",
            "",
            "`tint` is push constants in hlslc, and absent in",
        ),
        (
            PIXEL,
            "float3 ray",
            "noperspective float3 ray",
            "interpolation of `RAY0` is the default",
        ),
        (
            REMAINDERS,
            "> cells",
            "> cells : register(u3)",
            "and a storage buffer at set 0, binding 3",
        ),
        (
            VERTEX,
            "float4x4 view",
            "float4x4 view : packoffset(c1)",
            "`Camera.view[0][0]` is float at byte 0",
        ),
        (
            VERTEX,
            "float4x4 view",
            "float extra; float4x4 view",
            "`Camera.extra` is absent in hlslc, and float at byte 0",
        ),
        (
            VERTEX,
            "float3 corner : POSITION, int bone : BONE",
            "int bone : BONE, float3 corner : POSITION",
            "the input `BONE0` is int at location 1 in hlslc, and int at location 0",
        ),
    ] {
        edited(source, old, new).expect(1, &["interface: ", finding]);
    }
}

#[test]
fn a_shader_that_writes_nothing_is_inconclusive() {
    let guarded = REMAINDERS.replace("cells[id].rest =", "if (r.x > 1e6) cells[id].rest =");
    let discarded = PIXEL.replace("tags =", "if (ray.x < 1e6) discard; tags =");
    for source in [guarded, discarded] {
        edited(&source, "1e6", "1e7")
            .expect(3, &["a.hlsl: inconclusive", "the shader wrote nothing"]);
    }
}

#[test]
fn a_race_is_inconclusive() {
    let sandbox = Sandbox::new();
    let source = "
        RWStructuredBuffer<uint> tickets, order;
        [numthreads(1, 1, 1)]
        void main(uint id : SV_DispatchThreadID) {
            uint ticket;
            for (int i = 0; i < 2000; i++) InterlockedAdd(tickets[0], 1, ticket);
            order[id] = ticket;
        }";
    sandbox.write("a.spv", module(source));
    let mut command = sandbox.program();
    command
        .env("LP_NUM_THREADS", "4")
        .args(["diff", "a.spv", "a.spv", "--groups", "1024"]);
    finish(&mut command).expect(3, &["differ from each other at `order["]);
}

#[test]
fn bad_input_is_an_error_and_the_other_files_still_run() {
    let sandbox = with_edit(REMAINDERS, "fmod", "fmod");
    sandbox
        .write("b.comp", "void main() { nope; }")
        .write("b.comp.spv", module(REMAINDERS));
    sandbox
        .write("c.comp", REMAINDERS)
        .write("c.comp.spv", "not a module");
    let pieces = [
        "b.comp:1:15",
        "cannot read c.comp.spv",
        "cannot read d.comp",
        "a.hlsl: equal",
        "3 error",
    ];
    diff(
        &sandbox,
        &["--prebuilt", "b.comp", "c.comp", "d.comp", "a.hlsl"],
    )
    .expect(2, &pieces);
    diff(&sandbox, &["a.hlsl.spv"]).expect(2, &["needs one other file"]);
}

#[test]
fn the_two_routes_are_compared() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.comp", REMAINDERS)
        .write("b.vert", VERTEX)
        .write("c.frag", PIXEL);
    diff(
        &sandbox,
        &["a.comp", "b.vert", "c.frag", "--route", "spirv,naga"],
    )
    .expect(0, &["3 equal"]);
}

/// The other side's product is a few representable values away, as another order of rounding makes it.
#[test]
fn magnified_rounding_is_no_difference_and_a_fault_beside_it_is() {
    let source = "
        float4 main(float4 position : SV_Position, float2 uv : UV) : SV_Target {
            float seeded = dot(uv, float2(12.9898, 78.233)) * 1.0;
            float placed = dot(position.xy, float2(12.9898, 78.233)) * 1.0;
            return float4(frac(sin(float2(seeded, placed)) * 43758.5453), uv + 2.0);
        }";
    let source = source.replace("return", "if (position.y > 8) return uv.xyxy; return");
    let rounded = source.replace("* 1.0", "* 1.0000002");
    let sandbox = with_edit(&source, &source, &rounded);
    let arguments = ["--prebuilt", "a.hlsl", "--save", "."];
    diff(&sandbox, &arguments).expect(0, &["a.hlsl: equal", "no more than rounding moves them"]);
    sandbox.run(&[]).expect(0, &[]);
    edited(
        &source,
        &source,
        &rounded.replace("uv + 2.0", "uv + float2(2, 2.01)"),
    )
    .expect(1, &["`SV_Target0.w` at ("]);
}

#[test]
fn a_shader_that_is_all_rounding_is_inconclusive() {
    let source = REMAINDERS.replace("fmod(r.x, r.y)", "frac(r.x * 1234567.0)");
    edited(&source, "1234567.0", "1234567.4").expect(3, &["too few values are free of rounding"]);
}

#[test]
fn what_is_undefined_is_not_compared() {
    let source = "
        [[vk::image_format(\"rgba32f\")]] RWTexture2D<float3> image;
        RWStructuredBuffer<float2> pairs;
        [numthreads(4, 1, 1)]
        void main(uint id : SV_DispatchThreadID) {
            float2 pair; pair.x = id;
            pairs[id] = pair;
            image[uint2(id, 0)] = id.xxx;
        }";
    let other = (source
        .replace("<float3>", "<float4>")
        .replace("id.xxx", "float4(id.xxx, 5)"))
    .replace("float2 pair;", "float2 pair = 9;");
    edited(source, source, &other).expect(0, &["a.hlsl: equal", "are undefined"]);
    edited(source, source, &other.replace("id.xxx, 5", "id.xx, 5, 5")).expect(1, &["`image.z` at"]);
}

#[test]
fn a_difference_beside_undefined_behaviour_says_so() {
    let source = "
        RWStructuredBuffer<uint> results;
        [numthreads(4, 1, 1)]
        void main(uint id : SV_DispatchThreadID) {
            uint zeros[2] = { 0, 0 };
            results[id] = id == 0 ? 5 : zeros[id];
        }";
    edited(source, "5", "6").expect(1, &["in that round the shader indexes out of range"]);
}
