R test(T x) { return f16tof32(x); }
