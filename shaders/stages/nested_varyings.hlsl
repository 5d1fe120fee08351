#include "cover.hlsli"

struct Base { float first : FIRST; };
struct Pair { float2 low; float2 high; };

struct Varyings : Base {
    Pair pair : PAIR;
    float4 position : SV_Position;
    float steps[2] : STEP;
    bool2 flags : FLAGS;
    int1 single : SINGLE;
};

void vertex_main(uint id : SV_VertexID, out Varyings result) {
    result.first = 1;
    result.pair.low = float2(2, 3);
    result.pair.high = float2(4, 5);
    result.position = cover(id);
    result.steps[0] = 6;
    result.steps[1] = 7;
    result.flags = bool2(false, true);
    result.single = -9;
}

void pixel_main(Varyings input, out float4 a : SV_Target0, out float4 b : SV_Target1) {
    a = float4(input.first, input.pair.low.y, input.pair.high);
    b = float4(input.steps, input.flags.x + 2 * input.flags.y, input.single);
}
