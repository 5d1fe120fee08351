uint2 test(float2 x) { return f32tof16(x); }
