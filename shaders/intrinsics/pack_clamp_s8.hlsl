uint test(int4 x) { return pack_clamp_s8(x); }
