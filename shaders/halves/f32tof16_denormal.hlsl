UINT test(FLOAT x) { return f32tof16(x); }
