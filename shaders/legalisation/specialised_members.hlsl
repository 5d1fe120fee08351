[[vk::constant_id(0)]] const uint count = 2;
cbuffer Early { uint4 early[count]; uint after; };
cbuffer Late { uint before; uint4 late[count + 1]; };
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
#if LONGER
    results[0] = before + late[count].y;
#else
    results[0] = after + early[count - 1].y;
#endif
}
