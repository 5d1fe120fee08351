float4 test(float4 x) { return log10(x); }
