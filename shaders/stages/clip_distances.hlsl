#include "cover.hlsli"

struct Vertex {
    float right : SV_ClipDistance1;
    float4 position : SV_Position;
    float2 left_and_top : SV_ClipDistance0;
};

Vertex vertex_main(uint id : SV_VertexID) {
    float4 position = cover(id);
    Vertex result = { 0.5 - position.x, position, position.x + 0.5, -position.y };
    return result;
}

float pixel_main() : SV_Target { return 1; }
