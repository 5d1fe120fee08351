uint2x3 test(float2x3 x) { return f32tof16(x); }
