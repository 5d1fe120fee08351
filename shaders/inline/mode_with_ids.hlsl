[[vk::constant_id(0)]] const uint width = 2;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupThreadID) {
    vk::ext_execution_mode_id(/* LocalSizeId */ 38, WIDTH, 2u, 1u);
    InterlockedAdd(results[id.y], 1 + id.x);
}
