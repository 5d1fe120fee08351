#include "cover.hlsli"

struct Varyings {
    float4 position : SV_Position;
    sample float x : X;
};

Varyings vertex_main(uint id : SV_VertexID) {
    Varyings result = { cover(id), cover(id).x };
    return result;
}

float4 pixel_main(sample float x : X) : SV_Target { return abs(x); }
