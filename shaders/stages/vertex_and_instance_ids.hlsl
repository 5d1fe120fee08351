struct Corner {
    float4 position : SV_Position;
    uint vertex : VERTEX;
    uint instance : SV_InstanceID;
};

Corner vertex_main(uint vertex : SV_VertexID, int instance : SV_InstanceID) {
    uint corner = vertex % 3;
    // Each instance covers one of the two pixels.
    float2 position = float2(corner == 1 ? 0 : -1, corner == 2 ? -3 : 1) + float2(instance % 2, 0);
    Corner result = { float4(position, 0, 1), vertex / 3, instance };
    return result;
}

uint2 pixel_main(Corner corner) : SV_Target {
    return uint2(corner.vertex, corner.instance);
}
