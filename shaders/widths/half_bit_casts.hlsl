void test(half2 x, out uint16_t2 bits, out int16_t2 signedBits, out half2 back) {
    bits = asuint16(x);
    signedBits = asint16(x);
    back = asfloat16(signedBits);
}
