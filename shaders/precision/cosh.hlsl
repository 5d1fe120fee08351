float4 test(float4 x) { return cosh(x); }
