RWStructuredBuffer<float> results;
static float16_t level = 1;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    if (id == 0) level = saturate(float16_t(-3.5));
    results[0] = level;
}
