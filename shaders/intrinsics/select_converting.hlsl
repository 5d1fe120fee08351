float3 test(int3 condition, int x, float2x2 y) { return select(condition, x, y._m11); }
