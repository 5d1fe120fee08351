uint test(int4 x) { return pack_clamp_u8(x); }
