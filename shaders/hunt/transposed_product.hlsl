float3x2 test(float2x3 a, float2x2 b) { return mul(transpose(a), transpose(b)); }
