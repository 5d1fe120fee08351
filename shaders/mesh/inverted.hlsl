struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle")] [numthreads(1, 1, 1)]
void mesh_main(out vertices Vertex corners[3], out indices uint3 faces[1]) {
    SetMeshOutputCounts(3, 1);
    Vertex whole = { float4(-2, 0.375, 0, 1) };
    corners[0] = whole;
    corners[1].position = float4(2, 0.375, 0, 1);
#if BY_COMPONENT
    corners[2].position.xzw = float3(0, 0, 1);
    corners[2].position.y = 0.625;
#else
    corners[2].position = float4(0, 0.625, 0, 1);
#endif
    faces[0] = uint3(0, 1, 2);
}

uint pixel_main() : SV_Target { return 1; }
