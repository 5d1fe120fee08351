uint test(uint x, uint y, uint sum) { return dot4add_u8packed(x, y, sum); }
