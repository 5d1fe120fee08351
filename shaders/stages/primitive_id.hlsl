float4 vertex_main(uint id : SV_VertexID) : SV_Position {
    uint corner = id % 3;
    return float4(id / 3 + (corner == 1 ? 0.0 : -1.0), corner == 2 ? -3 : 1, 0, 1);
}

uint pixel_main(uint id : SV_PrimitiveID) : SV_Target { return 10 + id; }
