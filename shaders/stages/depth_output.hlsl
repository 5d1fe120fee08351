#include "cover.hlsli"

float4 vertex_main(uint id : SV_VertexID) : SV_Position {
    return float4(cover(id).xy, START, 1);
}

float4 pixel_main(float4 position : SV_Position, out float depth : SEMANTIC) : SV_Target {
    depth = position.x < 1 ? 0.25 : 0.75;
    return position.z + 1;
}
