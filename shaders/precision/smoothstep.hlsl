float4 test(float4 x, float4 y, float4 z) { return smoothstep(x, y, z); }
