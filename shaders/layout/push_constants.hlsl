struct Constants { float a; float3 b; float2 c[2]; float2x2 m; };
[[vk::push_constant]] Constants constants;
RWStructuredBuffer<float> results;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    results[id] = constants.b[id];
    results[2 + id] = constants.c[id].y;
    results[4 + id] = constants.m[0][id];
}
