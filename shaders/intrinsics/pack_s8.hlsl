uint test(int4 x) { return pack_s8(x); }
