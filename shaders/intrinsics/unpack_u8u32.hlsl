uint4 test(uint x) { return unpack_u8u32((uint8_t4_packed)x); }
