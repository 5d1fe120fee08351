//! Files in offload-test-suite's and vkd3d's formats, from their text to an outcome.

use crate::sandbox::Sandbox;

const OFFLOAD: &str = "\
#--- sums.hlsl
StructuredBuffer<float2> pairs : register(t0);
RWBuffer<float> sums : register(u1);
[numthreads(1, 1, 1)]
void main(uint id : SV_GroupID) { sums[id] = pairs[id].x + pairs[id].y; }
//--- run.yaml
Shaders: [{ Stage: Compute, Entry: main }]
DispatchParameters:
  DispatchGroupCount: [2, 1, 1]
Buffers:
  - { Name: Pairs, Format: Float32, Stride: 8, Data: [1, 0.5, -3, 1] }
  - { Name: Sums, Format: Float32, FillSize: 12, FillValue: 9 }
  - { Name: Wanted, Format: Float32, Data: [1.5, -2, 9] }
DescriptorSets:
  - Resources:
    - { Name: Pairs, Kind: StructuredBuffer, DirectXBinding: { Register: 0, Space: 0 }, VulkanBinding: { Binding: 0 } }
    - { Name: Sums, Kind: RWBuffer, DirectXBinding: { Register: 1, Space: 0 }, VulkanBinding: { Binding: 1 } }
Results:
  - { Result: Totals, Rule: BufferExact, Actual: Sums, Expected: Wanted }
#--- end
# RUN: split-file %s %t
# RUN: %dxc_target -T cs_6_0 -Fo %t.o %t/sums.hlsl
# RUN: %offloader %t/run.yaml %t.o
";

const VKD3D: &str = "\
[srv 0]
size (2d, 2, 1)
1.0 2.0 3.0 4.0   5.0 6.0 7.0 8.0

[pixel shader]
Texture2D unused, image;
float gains[2];
int column;
float4 main(float4 position : SV_Position) : SV_Target
{
    return image.Load(int3(column, 0, 0)) * gains[1] + floor(position.x);
}

[test]
uniform 4 float 2.0
uniform 5 int 1
draw quad
probe (100, 7, 101, 400) rgba (110.0, 112.0, 114.0, 116.0)

[pixel shader fail]
float4 main() : SV_Target { return missing; }

[preproc]
#define WORD(a, b) a ## b
WORD(pa, ss)
";

#[test]
fn each_file_is_one_test() {
    let sandbox = Sandbox::new();
    let wrong = OFFLOAD.replace("-2, 9", "-2, 0");
    sandbox
        .write("s/right.test", OFFLOAD.replace('\n', "\r\n"))
        .write(
            "s/registers.yaml",
            format!("{OFFLOAD}# UNSUPPORTED: Vulkan"),
        )
        .write("s/settings.yaml", "not: a test")
        .write("s/marked.test", format!("{wrong}# XFAIL: *"))
        .write("s/wrong.test", wrong)
        .write("s/right.shader_test", VKD3D)
        .write("s/probe.shader_test", VKD3D.replace("116.0", "116.00001"))
        .write("s/verdict.shader_test", VKD3D.replace("missing", "0"))
        .write(
            "s/state.shader_test",
            VKD3D.replace("draw quad", "alpha test less 0.5"),
        );
    let pieces = [
        "s/probe.shader_test:18",
        "verdict.shader_test@20 compiled, and must be refused",
    ];
    sandbox.run(&["s"]).expect(101, &pieces);
    let outcomes = [
        "s/marked.test expected-failure",
        "s/probe.shader_test fail",
        "s/registers.yaml pass",
        "s/right.shader_test pass",
        "s/right.test pass",
        "s/state.shader_test skip",
        "s/verdict.shader_test fail",
        "s/wrong.test fail",
    ];
    assert_eq!(sandbox.outcomes(), outcomes);
}
