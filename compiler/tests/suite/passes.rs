//! Lowering and the passes, through the IR that they leave. The suite checks the values.

use hlslc::{Form, Options};
use insta::assert_snapshot;

use crate::shaders::{compile, compile_with, errors, errors_with, print, print_with};

/// A compute shader with one buffer, `io`.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> io;\n{declarations}\n[numthreads(1, 1, 1)] void main() {{\n{body}\n}}\n"
    )
}

#[track_caller]
fn ir(declarations: &str, body: &str) -> String {
    let source = shader(declarations, body);
    compile(&source);
    print(&source, Form::Ir)
}

fn unoptimised() -> Options {
    let mut options = Options::default();
    options.optimise = false;
    options
}

const TWO_BUFFERS: &str = "StructuredBuffer<uint> first, second;";

#[test]
fn stores_are_forwarded_and_dead_code_goes() {
    let body = "uint x = io[0], unused = io[1] * 3; x += 2 * 3; if (1 > 2) x = 0; io[2] = x;";
    assert_snapshot!(ir("", body), @"
    function main() -> void
      %0: RWStructuredBuffer<uint> = Resource io
      %1: uint = Load *%0[0]
      %2: uint = Add %1 6
      Store *%0[2] %2
    ");
}

#[test]
fn unused_fields_are_never_read() {
    let declarations = "struct Light { float3 color; uint kind; }; StructuredBuffer<Light> lights;";
    assert_snapshot!(ir(declarations, "Light light = lights[1]; io[0] = light.kind;"), @"
    function main() -> void
      %0: StructuredBuffer<Light> = Resource lights
      %1: uint = Load *%0[1][1]
      %2: RWStructuredBuffer<uint> = Resource io
      Store *%2[0] %1
    ");
}

#[test]
fn a_small_method_does_not_keep_its_struct_whole() {
    let declarations = "struct Camera {
            float4x4 view, projection; uint near, far;
            uint depth(uint z) { return near * far / (far - z * (far - near)); }
        };
        ConstantBuffer<Camera> camera;";
    let text = ir(
        declarations,
        "io[0] = camera.depth(io[1]) + camera.depth(io[2]);",
    );
    assert!(
        !text.contains("Call") && !text.contains("float4x4"),
        "{text}"
    );
}

#[test]
fn what_is_stored_before_a_variable_is_replaced_goes() {
    let body = "uint x = 0;
        for (uint i = 0; i < io[0]; i++) x += first[i];
        x = second[0];
        if (io[1]) x = 2;
        io[2] = x;";
    let text = ir(TWO_BUFFERS, body);
    assert!(!text.contains("first") && text.contains("second"), "{text}");
}

#[test]
fn components_are_gathered_in_one_shuffle() {
    let declarations = "RWStructuredBuffer<uint4> wide;";
    let body = "uint4 a = wide[0], b = wide[1], c; c.x = b.w; c.yz = a.zy; c.w = a.x; wide[2] = c;";
    assert_snapshot!(ir(declarations, body), @"
    function main() -> void
      %0: RWStructuredBuffer<uint4> = Resource wide
      %1: uint4 = Load *%0[0]
      %2: uint4 = Load *%0[1]
      %3: uint4 = Shuffle[3, 6, 5, 4] %2 %1
      Store *%0[2] %3
    ");
}

#[test]
fn an_early_return_becomes_the_other_arm() {
    let declarations = "uint pick(uint x) { if (x > 9) return 9; io[1] = x; return x + 1; }";
    assert_snapshot!(ir(declarations, "io[0] = pick(io[0]);"), @"
    function main() -> void
      %0: RWStructuredBuffer<uint> = Resource io
      %1: uint = Load *%0[0]
      %2: bool = Greater %1 9
      if %2
        Store $0 9
      else
        Store *%0[1] %1
        %3: uint = Add %1 1
        Store $0 %3
      %4: uint = Load $0
      Store *%0[0] %4
    ");
}

#[test]
fn a_return_from_a_loop_leaves_by_a_flag() {
    let declarations = "void find() { for (uint i = 0; i < 9; i++) if (io[i]) return; io[0] = 1; }";
    assert_snapshot!(ir(declarations, "find(); io[9] = 2;"), @"
    function main() -> void
      block '0
        Store $i0 0
        Store $1 0
        loop '1
          %0: uint = Load $i0
          %1: bool = Less %0 9
          if %1
          else
            exit '1
          %2: RWStructuredBuffer<uint> = Resource io
          %3: uint = Load *%2[%0]
          %4: bool = Convert %3
          if %4
            Store $1 1
            exit '1
        continuing
          %5: uint = Load $i0
          %6: uint = Add %5 1
          Store $i0 %6
        %7: bool = Load $1
        if %7
          exit '0
        %8: RWStructuredBuffer<uint> = Resource io
        Store *%8[0] 1
      %9: RWStructuredBuffer<uint> = Resource io
      Store *%9[9] 2
    ");
}

#[test]
fn a_function_that_is_called_twice_stays_one() {
    let declarations = "void stir(inout uint x) { while (x & 1) x = x * 3 + 1 >> 1; }";
    let text = ir(
        declarations,
        "uint x = io[0]; stir(x); stir(io[1]); io[0] = x;",
    );
    assert_eq!(text.matches("Call stir").count(), 2, "{text}");
}

#[test]
fn fall_through_skips_the_cases_before_the_first() {
    let body =
        "switch (io[0]) { case 4: io[1] = 1; case 7: io[2] = 2; break; default: io[3] = 3; }";
    assert_snapshot!(ir("", body), @"
    function main() -> void
      %0: RWStructuredBuffer<uint> = Resource io
      %1: uint = Load *%0[0]
      Store $0 3
      switch '0 %1
      case 4
        Store $0 0
      case 7
        Store $0 1
      default
        Store $0 2
      %2: uint = Load $0
      switch '1 %2
      case 0, 1
        %3: bool = LessEqual %2 0
        if %3
          Store *%0[1] 1
        Store *%0[2] 2
      case 2
        Store *%0[3] 3
    ");
}

#[test]
fn an_index_outside_a_table_reads_the_zero_after_it() {
    let declarations = "static const uint primes[3] = { 2, 3, 5 };";
    assert_snapshot!(ir(declarations, "io[0] = primes[io[0]];"), @"
    function main() -> void
      %0: RWStructuredBuffer<uint> = Resource io
      %1: uint = Load *%0[0]
      %2: uint = Min %1 3
      %3: uint = Load uint[4](..)[%2]
      Store *%0[0] %3
    ");
}

#[test]
fn a_loop_that_waits_on_memory_is_kept() {
    let text = ir("", "while (io[0] == 0) {} for (uint i = 0; i < 9; i++) {}");
    assert_eq!(text.matches("loop").count(), 1, "{text}");
}

#[test]
fn precise_reaches_back_through_calls_and_no_further() {
    let declarations = "RWStructuredBuffer<float> f; float twice(float x) { return x * f[0]; }";
    let body = "precise float exact = twice(f[1] + f[2]); f[3] = exact; f[4] = f[5] - f[6];";
    let text = ir(declarations, body);
    let is_precise = |op| {
        text.lines()
            .any(|line| line.contains(op) && line.ends_with("precise"))
    };
    assert!(
        is_precise("Add") && is_precise("Multiply") && !is_precise("Subtract"),
        "{text}"
    );
}

#[test]
fn a_non_uniform_index_marks_only_what_it_indexes() {
    let declarations = "StructuredBuffer<uint> all[4], other[4];
        uint read(uint index) { return all[index + 1][0]; }";
    let text = ir(
        declarations,
        "io[0] = read(NonUniformResourceIndex(io[0])) + other[io[1]][0];",
    );
    let is_marked = |name| {
        text.lines()
            .any(|line| line.contains(name) && line.ends_with("nonuniform"))
    };
    assert!(
        is_marked("Resource all") && !is_marked("Resource other"),
        "{text}"
    );
}

#[test]
fn handles_pass_through_structs_statics_parameters_and_results() {
    let declarations = format!(
        "{TWO_BUFFERS}
        struct Pair {{ StructuredBuffer<uint> buffers[2]; }};
        static Pair pair;
        StructuredBuffer<uint> choose(Pair from, bool later) {{
            if (later) return from.buffers[1];
            return from.buffers[0];
        }}"
    );
    let body = "pair.buffers[0] = first; pair.buffers[1] = second; io[0] = choose(pair, true)[3];";
    assert_snapshot!(ir(&declarations, body), @"
    function main() -> void
      %0: StructuredBuffer<uint> = Resource second
      %1: uint = Load *%0[3]
      %2: RWStructuredBuffer<uint> = Resource io
      Store *%2[0] %1
    ");
    compile_with(&shader(&declarations, body), &unoptimised());
}

#[test]
fn a_choice_within_one_array_becomes_an_index() {
    let body = "StructuredBuffer<uint> b = all[0][1]; if (io[0]) b = all[1][io[1]]; io[0] = b[0];";
    assert_snapshot!(ir("StructuredBuffer<uint> all[2][3];", body), @"
    function main() -> void
      Store $b0 1
      %0: RWStructuredBuffer<uint> = Resource io
      %1: uint = Load *%0[0]
      %2: bool = Convert %1
      if %2
        %3: uint = Load *%0[1]
        %4: uint = Add 3 %3
        Store $b0 %4
      %5: uint = Load $b0
      %6: StructuredBuffer<uint> = Resource all %5
      %7: uint = Load *%6[0]
      Store *%0[0] %7
    ");
}

#[test]
fn a_loop_is_unrolled_only_to_resolve_a_handle() {
    let body = "StructuredBuffer<uint> both[2] = { first, second };
        [unroll] for (uint i = 0; i < 2; i++) io[i] = both[i][0];
        [unroll] for (uint j = 0; j < 2; j++) io[j] += first[j];";
    assert_eq!(ir(TWO_BUFFERS, body).matches("loop").count(), 1);
}

#[test]
fn a_loop_is_unrolled_to_make_an_offset_constant() {
    let declarations = "Texture2D<float> image; SamplerState point_sampler;
        float tap(int x) { return image.SampleLevel(point_sampler, 0.5, 0, int2(x, 0)); }";
    let text = ir(
        declarations,
        "float sum = 0; for (int x = -1; x <= 1; x++) sum += tap(x); io[0] = sum;",
    );
    assert_eq!(text.matches("Sample {").count(), 3, "{text}");
}

#[test]
fn a_loop_too_long_to_unroll_is_not_told_to_have_constant_bounds() {
    let mut options = Options::default();
    options.shader_model = Some((6, 0));
    let message = |bound: &str| {
        let source = format!(
            "Texture2D<float> image; SamplerState point_sampler; RWStructuredBuffer<float> io;
            [numthreads(1, 1, 1)] void main() {{
                for (int x = 0; x < {bound}; x++)
                    io[0] += image.SampleLevel(point_sampler, 0.5, 0, int2(x & 3, 0));
            }}"
        );
        errors_with(&source, &options)
    };
    let (long, unknown) = (message("1000000"), message("io[1]"));
    assert!(long.contains("too long to unroll"), "{long}");
    assert!(!long.contains("constant bounds"), "{long}");
    assert!(unknown.contains("constant bounds"), "{unknown}");
    assert!(!unknown.contains("too long"), "{unknown}");
}

#[test]
fn an_unbounded_parameter_takes_an_array_of_any_length() {
    let declarations = "StructuredBuffer<uint> all[2][3];
        uint read(StructuredBuffer<uint> row[], uint index) { return row[index][0]; }";
    let text = ir(declarations, "io[0] = read(all[1], 2);");
    assert!(text.contains("Resource all 5"), "{text}");
}

#[test]
fn a_copy_of_a_ray_query_is_the_same_query() {
    let declarations = "RaytracingAccelerationStructure scene;
        RayQuery<0> start() { RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0); return q; }";
    let body =
        "RayQuery<0> copy = start(); while (copy.Proceed()) {} io[0] = copy.CommittedStatus();";
    let mut options = Options::default();
    options.vulkan = hlslc::VulkanVersion::V1_2;
    let source = shader(declarations, body);
    compile_with(&source, &options);
    assert_eq!(
        print_with(&source, &options, Form::Ir)
            .matches("Address $q0")
            .count(),
        3
    );
}

#[test]
fn a_conflict_that_is_not_used_is_no_error() {
    let body = "StructuredBuffer<uint> b = first; if (io[0]) b = second; b = first; io[0] = b[0];";
    assert!(!ir(TWO_BUFFERS, body).contains("second"));
}

#[test]
fn what_spirv_cannot_express_is_a_located_error() {
    for (declarations, body, code) in [
        (
            "uint f(uint x) { return x ? f(x - 1) : 0; }",
            "io[0] = f(io[0]);",
            "E0701",
        ),
        ("uint f();", "io[0] = f();", "E0702"),
        (
            "void add(inout uint x) { InterlockedAdd(x, 1); }",
            "uint x = 0; add(x);",
            "E0704",
        ),
        ("", "StructuredBuffer<uint> b; io[0] = b[0];", "E0721"),
    ] {
        let message = errors(&shader(declarations, body));
        assert!(
            message.contains(code) && message.contains("test.hlsl:"),
            "{message}"
        );
    }
}

#[test]
fn faults_that_the_entry_point_does_not_reach_are_no_errors() {
    let declarations =
        "uint missing(); uint f(uint x) { return f(x) + missing(); } static uint s = f(1);";
    assert!(!ir(declarations, "io[0] = 1;").contains("Call"));
}

#[test]
fn inlining_that_doubles_at_each_level_meets_its_limit() {
    let mut declarations = String::from("uint f0(RWStructuredBuffer<uint> b) { return b[0]; }\n");
    for level in 0..40 {
        let next = level + 1;
        declarations += &format!(
            "uint f{next}(RWStructuredBuffer<uint> b) {{ return f{level}(b) + f{level}(b); }}\n"
        );
    }
    assert!(errors(&shader(&declarations, "io[0] = f40(io);")).contains("E0725"));
}

#[test]
fn without_optimisation_functions_and_variables_stay() {
    let source = shader(
        "uint twice(uint x) { return x + x; }",
        "uint unused = twice(1);",
    );
    assert_snapshot!(print_with(&source, &unoptimised(), Form::Ir), @"
    function twice(x: uint) -> uint
      Store $x0 x
      %0: uint = Load $x0
      %1: uint = Load $x0
      %2: uint = Add %0 %1
      return %2
    function @main() -> void
      %0: uint = Call twice 1
      Store $unused0 %0
    function main() -> void
      Call @main
    ");
}
