float4 test(float4 x, float4 y) { return pow(x, y); }
