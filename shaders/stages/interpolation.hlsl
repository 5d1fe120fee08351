#include "cover.hlsli"

struct Varyings {
    float4 position : SV_Position;
    float smooth : SMOOTH;
    noperspective float screen : SCREEN;
    nointerpolation float flat : FLAT;
};

Varyings vertex_main(uint id : SV_VertexID) {
    float value = id == 1 ? 9 : 1 + id;
    Varyings result = { cover(id) * (id == 1 ? 4 : 1), value, value, value };
    return result;
}

float4 pixel_main(Varyings input) : SV_Target {
    return float4(input.smooth, input.screen, input.flat, input.position.w);
}
