int4 test(uint x) { return unpack_s8s32((int8_t4_packed)x); }
