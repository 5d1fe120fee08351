//! What inline SPIR-V declares. The suite's `inline` cases check what it computes.

use hlslc::{Options, Target, VulkanVersion};

use crate::shaders::{errors, errors_with, listing, listing_with};

const HEADER: &str = r#"
    template<uint value> using Literal = vk::Literal<vk::integral_constant<uint, value> >;
    using Byte [[vk::ext_capability(39)]] = vk::SpirvType<21, 1, 1, Literal<8>, Literal<0> >;
    [[vk::ext_instruction(113)]] Byte narrow(uint x);
    [[vk::ext_instruction(113), vk::ext_decorate(0)]] uint widen(Byte x);
    [[vk::ext_builtin_output(0)]] static float4 position;
    [[vk::ext_builtin_input(28)]] static const uint3 thread;
    [[vk::ext_extension("SPV_KHR_expect_assume")]] void hint() {}
    RWStructuredBuffer<uint> io;"#;

fn kernel(declarations: &str, body: &str) -> String {
    format!(
        "{HEADER} {declarations}\n[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{ {body} }}"
    )
}

#[test]
fn only_what_is_reached_is_declared() {
    let unused = listing(&kernel("", "io[0] = 1;"));
    let used = listing(&kernel("", "hint(); io[0] = widen(narrow(io[1]));"));
    for needed in ["Int8", "SPV_KHR_expect_assume", "RelaxedPrecision"] {
        assert!(
            used.contains(needed) && !unused.contains(needed),
            "{needed}"
        );
    }
    assert!(!used.contains("Position"));
}

#[test]
fn operands_must_fit_the_grammar() {
    let instruction = |opcode, signature| format!("[[vk::ext_instruction({opcode})]] {signature};");
    let literal = "[[vk::ext_literal]] uint";
    for (declarations, body, fault) in [
        (
            instruction(128, "uint f(uint a)"),
            "io[0] = f(1);",
            "`OpIAdd` lacks operand 2",
        ),
        (
            instruction(126, "int f(int a, int b)"),
            "io[0] = f(1, 2);",
            "`OpSNegate` has no operand 2",
        ),
        (
            instruction(224, "int f(int a, int b, int c)"),
            "f(2, 2, 0);",
            "`OpControlBarrier` has no result",
        ),
        (
            instruction(224, "void f(float a, int b, int c)"),
            "f(2, 2, 0);",
            "a 32-bit integer as operand 1",
        ),
        (
            instruction(126, &format!("int f({literal} a)")),
            "io[0] = f(1);",
            "an id as operand 1",
        ),
        (
            instruction(
                61,
                &format!("uint f([[vk::ext_reference]] uint p, {literal} mask)"),
            ),
            "io[0] = f(io[1], /* Aligned */ 2);",
            "`OpLoad` lacks operand 3",
        ),
        (
            String::new(),
            "vk::ext_execution_mode(4460, 32, 32);",
            "`DenormFlushToZero` has no operand 2",
        ),
        (
            String::new(),
            "vk::ext_execution_mode(18, 1, 1, 1);",
            "`LocalSizeHint` is only for OpenCL",
        ),
        (
            String::new(),
            "vk::ext_execution_mode(4460, 32.0f);",
            "a literal integer as operand 1",
        ),
        (
            "[[vk::ext_decorate(30)]] RWBuffer<uint> b;".into(),
            "b[0] = 1;",
            "`Location` lacks operand 1",
        ),
        (
            "using Odd = vk::SpirvOpaqueType<21, Literal<32> >;".to_owned()
                + &instruction(1, "Odd f()")
                + &instruction(124, "uint g(Odd x)"),
            "io[0] = g(f());",
            "`OpTypeInt` lacks operand 2",
        ),
    ] {
        let text = errors(&kernel(&declarations, body));
        assert!(
            text.contains(fault) && text.contains("test.hlsl:"),
            "{text}"
        );
    }
}

#[test]
fn a_capability_brings_its_extension() {
    let declaration = "[[vk::ext_capability(5629)]] void assume() {}";
    assert!(listing(&kernel(declaration, "assume();")).contains("SPV_KHR_expect_assume"));
}

#[test]
fn a_built_in_shares_the_variable_of_its_semantic() {
    let text = listing(&kernel("", "io[id.x] = thread.y;"));
    assert_eq!(text.matches("BuiltIn GlobalInvocationId").count(), 1);
}

#[test]
fn templates_take_inline_types_apart() {
    let declarations = "
        template<typename T> struct Bits { static const uint value = 0; };
        template<uint size, typename I, I bits, typename Sign>
        struct Bits<vk::SpirvType<21, size, 1, vk::Literal<vk::integral_constant<I, bits> >, Sign> > {
            static const uint value = bits;
        };
        _Static_assert(Bits<Byte>::value == 8 && Bits<uint>::value == 0 && sizeof(Byte) == 1, \"\");";
    listing(&kernel(declarations, ""));
}

#[test]
fn a_mode_is_declared_once() {
    let source = "void early() { vk::ext_execution_mode(9); }
        [[vk::spvexecutionmode(9)]] float4 main() : SV_Target { early(); early(); return 0; }";
    assert_eq!(listing(source).matches("EarlyFragmentTests").count(), 1);
}

#[test]
fn a_defined_type_can_be_a_descriptor() {
    let declarations = r#"
        [[vk::ext_capability(4472), vk::ext_type_def(0, 5341)]] void defineScene();
        using Query = vk::SpirvOpaqueType<4472>;
        [[vk::ext_instruction(4473)]] void start([[vk::ext_reference]] Query query, vk::ext_type<0> scene,
            uint flags, uint mask, float3 origin, float near, float3 direction, float far);
        [[vk::ext_instruction(4477)]] bool proceed([[vk::ext_reference]] Query query);
        bool step(inout Query query) { return proceed(query); }
        vk::ext_type<0> scene : register(t3);"#;
    let body =
        "defineScene(); Query query; start(query, scene, 0, 255, 0, 0, 1, 9); io[0] = step(query);";
    for optimise in [true, false] {
        let mut options = Options::default();
        (options.vulkan, options.optimise) = (VulkanVersion::V1_2, optimise);
        assert!(listing_with(&kernel(declarations, body), &options).contains("(scene) Binding 3"));
    }
}

#[test]
fn the_vulkan_memory_model_marks_accesses_in_place_of_variables() {
    let declarations =
        "globallycoherent RWTexture2D<uint> image; globallycoherent RWByteAddressBuffer bytes;";
    let body =
        "image[id.xy] = bytes.Load(0); bytes.Store(4, image[id.yx]); InterlockedAdd(io[0], 1);";
    let mut options = Options::default();
    (options.vulkan, options.vulkan_memory_model) = (VulkanVersion::V1_3, true);
    let text = listing_with(&kernel(declarations, body), &options);
    for operand in [
        "MakeTexelAvailable",
        "MakeTexelVisible",
        "MakePointerAvailable",
        "MakePointerVisible",
    ] {
        assert!(text.contains(operand), "{operand}: {text}");
    }
    assert!(!text.contains("Coherent"));
}

#[test]
fn mistakes_are_located_errors() {
    for (declarations, body, expected) in [
        (
            "[[vk::ext_instruction(81)]] uint part(uint2 v, [[vk::ext_literal]] uint i);",
            "part(1, io[0]);",
            "E0328",
        ),
        (
            "[[vk::ext_instruction(70000)]] void f();",
            "f();",
            "not an opcode",
        ),
        (
            "[[vk::ext_instruction(1)]] vk::ext_type<4> f(); [[vk::ext_instruction(0)]] void g(vk::ext_type<4> x);",
            "g(f());",
            "not defined",
        ),
        ("typedef vk::SpirvType<21> T;", "", "an opcode, a size"),
        ("typedef vk::Literal<uint> T;", "", "integral_constant"),
        ("", "thread = 1;", "E0325"),
        ("", "vk::ext_execution_mode(io[0]);", "E0328"),
        (
            "",
            "io[0] = vk::ReadClock(vk::WorkgroupScope);",
            "a clock's scope",
        ),
    ] {
        let message = errors(&kernel(declarations, body));
        assert!(
            message.contains(expected) && message.contains("test.hlsl:"),
            "{message}"
        );
    }
}

#[test]
fn wgpu_refuses_it() {
    let mut options = Options::default();
    options.target = Target::Wgpu;
    assert!(errors_with(&kernel("", "io[0] = thread.x;"), &options).contains("inline SPIR-V"));
}

#[test]
fn a_decoration_replaces_the_one_that_would_be_chosen() {
    let text = listing(
        "[[vk::ext_decorate(33, 7)]] Buffer<float> b;
        float4 main([[vk::ext_decorate(30, 5)]] float a : A) : SV_Target { return a + b[0]; }",
    );
    assert!(
        text.contains("Location 5") && text.contains("Binding 7") && !text.contains("Binding 0")
    );
}
