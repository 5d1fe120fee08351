uint test(uint4 x) { return pack_u8(x); }
