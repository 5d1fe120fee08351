float2 test(float2 x, out int2 whole) { return modf(x, whole); }
