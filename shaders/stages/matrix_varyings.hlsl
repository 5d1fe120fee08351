#include "cover.hlsli"

struct Varyings {
    float4 position : SV_Position;
    nointerpolation T value : VALUE;
    nointerpolation float after : AFTER;
};

Varyings vertex_main(uint id : SV_VertexID) {
    Varyings result = { cover(id), 1, 2, 3, 4, 10 };
    return result;
}

float4 pixel_main(Varyings input) : SV_Target {
    return (float4)input.value + input.after;
}
