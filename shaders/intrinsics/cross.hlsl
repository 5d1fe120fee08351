float3 test(float3 x, float3 y) { return cross(x, y); }
