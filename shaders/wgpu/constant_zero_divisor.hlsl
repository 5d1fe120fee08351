uint2 test(uint x) { return x / uint2(0, 2); }
