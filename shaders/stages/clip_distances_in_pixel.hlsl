#include "cover.hlsli"

void vertex_main(uint id : SV_VertexID, out float4 position : SV_Position,
                 out float2 later : SV_ClipDistance3, out float earlier : SV_ClipDistance1) {
    position = cover(id);
    later = float2(2, 3);
    earlier = 1;
}

float4 pixel_main(float earlier : SV_ClipDistance1, float2 later : SV_ClipDistance3) : SV_Target {
    return float4(earlier, later, 0);
}
