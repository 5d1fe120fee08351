int test(int x) { return x + __HLSL_VERSION + __spirv__; }
