//! Sets, bindings, names and formats. The expected values are those of the tables in
//! docs/resources.md; glslang's were observed with glslang 16.6.

use hlslc::reflection::{Count, Lowering, ResourceKind};
use hlslc::{Conventions, Options, RegisterClass, Shift, Target};

use crate::shaders::{compile, compile_with, errors, listing, listing_with, warnings};

/// Each resource as `name set:binding`, with `+binding` for its counter.
fn bindings(source: &str, options: &Options) -> String {
    let shader = compile_with(source, options);
    let described = shader.reflection().resources.iter().map(|resource| {
        let counter = resource
            .counter_binding
            .map(|binding| format!("+{binding}"));
        format!(
            "{} {}:{}{}",
            resource.name,
            resource.set,
            resource.binding,
            counter.unwrap_or_default()
        )
    });
    described.collect::<Vec<_>>().join(", ")
}

fn glslang() -> Options {
    let mut options = Options::default();
    options.conventions = Conventions::glslang();
    options.conventions.automatic_bindings = true;
    options
}

fn wgpu() -> Options {
    let mut options = Options::default();
    options.target = Target::Wgpu;
    options
}

const MIXED: &str = "
    Texture2D unused;
    RWStructuredBuffer<float> counted;
    AppendStructuredBuffer<float> queue;
    Texture2D fixed : register(t2);
    float gain;
    float4 main() : SV_Target {
        queue.Append(counted.IncrementCounter());
        return fixed.Load(0) * gain;
    }";

#[test]
fn dxc_numbers_unused_resources_and_puts_optional_counters_last() {
    assert_eq!(
        bindings(MIXED, &Options::default()),
        "counted 0:1+6, queue 0:3+4, fixed 0:2, $Globals 0:5"
    );
}

#[test]
fn glslang_numbers_only_what_is_used() {
    assert_eq!(
        bindings(MIXED, &glslang()),
        "counted 0:0+1, queue 0:3+4, fixed 0:2, $Globals 0:5"
    );
}

#[test]
fn variables_have_each_compilers_names() {
    let (dxc, glslang) = (listing(MIXED), listing_with(MIXED, &glslang()));
    for name in [
        "type.$Globals",
        "$Globals",
        "counter.var.queue",
        "type.RWStructuredBuffer.float",
    ] {
        assert!(dxc.contains(&format!("\"{name}\"")), "{name}\n{dxc}");
    }
    for name in ["$Global", "queue@count", "@data"] {
        assert!(
            glslang.contains(&format!("\"{name}\"")),
            "{name}\n{glslang}"
        );
    }
}

const REGISTERS: &str = "
    cbuffer C : register(b0) { float4 tint; };
    Texture2D t : register(t0);
    SamplerState s : register(s0);
    Texture2D far : register(t1, space2);
    [[vk::binding(1)]] Texture2D exact : register(t7, space3);
    float4 main() : SV_Target { return tint * t.Sample(s, 0) + far.Load(0) + exact.Load(0); }";

#[test]
fn shifts_move_registers_but_not_attributes() {
    let mut options = Options::default();
    options.conventions.shifts = vec![
        Shift::new(RegisterClass::ShaderResource, Some(2), 50),
        Shift::new(RegisterClass::ShaderResource, None, 10),
        Shift::new(RegisterClass::Sampler, None, 20),
    ];
    assert_eq!(
        bindings(REGISTERS, &options),
        "C 0:0, t 0:10, s 0:20, far 2:51, exact 0:1"
    );
}

#[test]
fn wgpu_moves_clashing_registers_and_says_so() {
    assert_eq!(
        bindings(REGISTERS, &wgpu()),
        "C 0:0, t 0:2, s 0:3, far 2:1, exact 0:1"
    );
    let shader = compile_with(REGISTERS, &wgpu());
    let lowerings = &shader.reflection().resource("s").unwrap().lowerings;
    assert!(matches!(
        lowerings[..],
        [Lowering::Rebound { requested: 0, .. }]
    ));
}

#[test]
fn direct3d_registers_skip_unused_resources() {
    let shader = compile(MIXED);
    let registers = shader
        .reflection()
        .resources
        .iter()
        .map(|it| (it.register.class, it.register.number));
    assert_eq!(
        registers.collect::<Vec<_>>(),
        [('u', 0), ('u', 1), ('t', 2), ('b', 0)]
    );
}

#[test]
fn a_flattened_array_has_a_binding_for_each_element() {
    let source = "Texture2D list[2] : register(t1); Texture2D first, after;
        float4 main(uint i : I) : SV_Target { return list[i].Load(0) + first.Load(0) + after.Load(0); }";
    let mut options = Options::default();
    assert_eq!(bindings(source, &options), "list 0:1, first 0:0, after 0:2");
    options.conventions.flatten_resource_arrays = true;
    assert_eq!(
        bindings(source, &options),
        "list[0] 0:1, list[1] 0:2, first 0:0, after 0:3"
    );
}

#[test]
fn a_non_uniform_index_marks_the_handle_that_is_used() {
    let source = "Texture2D list[]; SamplerState s;
        float4 main(uint i : I) : SV_Target { return list[NonUniformResourceIndex(i)].Sample(s, 0); }";
    assert_eq!(
        compile(source).reflection().resources[0].count,
        Count::Unbounded
    );
    let text = listing(source);
    let sampled = text
        .lines()
        .find(|line| line.contains(" SampledImage "))
        .unwrap();
    let id = sampled.split(':').next().unwrap();
    let is_marked =
        |line: &str| line.starts_with(&format!("Decorate {id} ")) && line.contains("NonUniform");
    assert!(text.lines().any(is_marked), "{text}");
}

#[test]
fn a_combined_sampler_is_one_descriptor_unless_it_is_split() {
    let source = "
        [[vk::combinedImageSampler, vk::binding(3)]] Texture2D t;
        [[vk::combinedImageSampler, vk::binding(3)]] SamplerState s;
        float4 main() : SV_Target { return t.Sample(s, 0) + t.Load(0); }";
    assert_eq!(bindings(source, &Options::default()), "t 0:3");
    assert_eq!(
        compile(source).reflection().resources[0].kind,
        ResourceKind::CombinedSampler
    );
    assert_eq!(bindings(source, &wgpu()), "t 0:3, s 0:4");
}

#[test]
fn storage_formats_are_guessed_as_each_compiler_does() {
    let format = |element: &str, options: &Options| {
        let source = format!(
            "RWTexture2D<{element}> t; [numthreads(1, 1, 1)] void main() {{ t[uint2(0, 0)] = 1; }}"
        );
        compile_with(&source, options).reflection().resources[0]
            .image
            .as_ref()
            .unwrap()
            .format
    };
    for (element, of_dxc, of_glslang) in [
        ("uint", Some("r32ui"), "r32ui"),
        ("float2", Some("rg32f"), "rg32f"),
        ("min16float4", Some("rgba16f"), "rgba32f"),
        ("float3", None, "rgba32f"),
    ] {
        assert_eq!(format(element, &Options::default()), of_dxc);
        assert_eq!(format(element, &glslang()), Some(of_glslang));
    }
}

#[test]
fn a_format_must_hold_the_element() {
    let message = errors(
        "[[vk::image_format(\"rgba8ui\")]] RWTexture2D<float4> t;
        [numthreads(1, 1, 1)] void main() { t[uint2(0, 0)] = 1; }",
    );
    assert!(
        message.contains("the format `rgba8ui` does not hold a `float4`"),
        "{message}"
    );
}

#[test]
fn a_specialisation_constant_keeps_its_id_and_default() {
    let source =
        "[[vk::constant_id(7)]] const int count = -2; int main() : SV_Target { return count * 3; }";
    let shader = compile(source);
    let constant = &shader.reflection().specialisation_constants[0];
    assert_eq!((constant.id, constant.default_bits), (7, 0xffff_fffe));
    assert!(listing(source).contains("SpecId 7"));
}

#[test]
fn dxc_refuses_placements_that_glslang_takes() {
    for (declaration, message) in [
        (
            "cbuffer C { float3 v : packoffset(c1.z); }",
            "cross into the next register",
        ),
        (
            "cbuffer C { float v[1] : packoffset(c1.w); }",
            "must start at a register's `x`",
        ),
        (
            "cbuffer C { float4 v : packoffset(c0); float w : packoffset(c0.y); }",
            "overlaps",
        ),
        (
            "struct S { float v : packoffset(c3); };",
            "only a member of a `cbuffer`",
        ),
        ("float v : packoffset(c3);", "only a member of a `cbuffer`"),
        ("cbuffer C < float note = 1; > { float v; }", "annotations"),
        ("float v : register(u3);", "needs a `c` register"),
        (
            "RWTexture2D<float> v : register(t3);",
            "needs a `u` register",
        ),
        (
            "Texture2D v : register(cs, t3) : register(t4);",
            "contradicts",
        ),
        ("Texture2D v : register(t3, SPACE1);", "expected a register"),
        ("Texture2D v : register(zs, t3);", "expected a register"),
        ("int StructuredBuffer;", "built-in type"),
        ("fxgroup passes { }", "effect groups"),
        ("int v { } = 3;", "state block"),
    ] {
        let source = format!("{declaration} [numthreads(1, 1, 1)] void main() {{}}");
        assert!(errors(&source).contains(message), "{declaration}");
        compile_with(&source, &glslang());
    }
}

#[test]
fn the_profile_of_a_register_counts_only_for_glslang() {
    let source = "
        Texture2D image : register(ps, t3) : register(vs, t5);
        float4 main() : SV_Target { return image.Load(0); }";
    let mut options = glslang();
    options.stage = Some(hlslc::Stage::Pixel);
    assert_eq!(bindings(source, &options), "image 0:3");
    assert_eq!(bindings(source, &Options::default()), "image 0:5");
}

#[test]
fn used_resources_on_one_register_are_warned_of() {
    let source = |second: &str| {
        format!(
            "Texture2D maps[3] : register(t2); {second};
             float4 main() : SV_Target {{ return maps[0].Load(0) + other.Load(0); }}"
        )
    };
    let shared = warnings(&source("Texture2D other : register(t4)"));
    assert!(shared.contains("`other` has a register of `maps`"));
    for apart in [
        "Texture2D other : register(t5)",
        "Texture2D other : register(t2, space1)",
        "[[vk::binding(2)]] Texture2D other : register(t2)",
    ] {
        assert!(compile(&source(apart)).warnings().is_empty(), "{apart}");
    }
}
