[[vk::ext_decorate_id(/* UniformId */ 27, /* Workgroup */ 2u)]]
[[vk::ext_instruction(/* OpIMul */ 132)]]
uint shared_product(uint a, uint b);

RWStructuredBuffer<uint> results;

[numthreads(2, 1, 1)]
void main(uint group : SV_GroupID, uint id : SV_DispatchThreadID) {
    results[id] = shared_product(group + 1, 10) + id;
}
