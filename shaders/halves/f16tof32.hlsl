FLOAT test(UINT bits) { return f16tof32(bits); }
