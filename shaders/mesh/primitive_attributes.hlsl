#include "cells.hlsli"

struct Vertex { float4 position : SV_Position; nointerpolation uint cell : CELL; };
struct Face { float2 shade : SHADE; };
struct Pixel {
    nointerpolation uint cell : CELL;
    [[vk::ext_decorate(/* PerPrimitiveEXT */ 5271)]] float2 shade : SHADE;
};

[outputtopology("triangle")] [numthreads(4, 1, 1)]
void mesh_main(uint thread : SV_GroupIndex, out vertices Vertex corners[12], out indices uint3 faces[4],
               out primitives Face details[4]) {
    SetMeshOutputCounts(12, 4);
    for (uint i = 0; i < 3; i++) {
        corners[3 * thread + i].position = corner(thread, i);
        corners[3 * thread + i].cell = thread;
    }
    faces[thread] = 3 * (3 - thread) + uint3(0, 1, 2);
    details[thread].shade = float2(thread, 0.5);
}

[[vk::ext_capability(/* MeshShadingEXT */ 5283), vk::ext_extension("SPV_EXT_mesh_shader")]]
float pixel_main(Pixel pixel) : SV_Target { return 10 * pixel.cell + pixel.shade.x + pixel.shade.y; }
