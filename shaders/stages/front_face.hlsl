#include "cover.hlsli"

float4 vertex_main(uint id : SV_VertexID) : SV_Position {
    return cover(ORDER);
}

float4 pixel_main(bool front : SV_IsFrontFace, uint as_number : SV_IsFrontFace) : SV_Target {
    return float4(front, as_number != 0, 0, 0);
}
