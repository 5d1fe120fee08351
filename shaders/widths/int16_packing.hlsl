void test(int16_t4 x, out uint wrapped, out uint clamped,
          out int16_t4 signedBytes, out uint16_t4 bytes) {
    wrapped = pack_s8(x);
    clamped = pack_clamp_u8(x);
    signedBytes = unpack_s8s16(pack_s8(x));
    bytes = unpack_u8u16(pack_u8(x));
}
