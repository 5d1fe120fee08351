#include "cover.hlsli"

struct Varyings {
    float4 position : SV_Position;
    nointerpolation float4 colour : COLOR;
};

Varyings vertex_main(uint id : SV_VertexID, float2 scale : SCALE, float2x2 turn : TURN) {
    Varyings result = { cover(id), turn[0] * scale, turn[1] };
    return result;
}

float4 pixel_main(Varyings input) : SV_Target { return input.colour; }
