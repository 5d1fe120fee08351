#include "cover.hlsli"

void vertex_main(uint id : SV_VertexID, out float4 position : POSITION, out float shade : COLOR1) {
    position = cover(ORDER);
    shade = 7;
}

float4 pixel_main(float shade : COLOR1, float2 pixel : VPOS, float face : VFACE,
                  out float depth : DEPTH) : COLOR {
    depth = 0.25;
    return float4(shade, floor(pixel), face);
}
