T test(T low, T high, T x) { return smoothstep(low, high, x); }
