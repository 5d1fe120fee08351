void test(float2 x, out int2 whole, out uint2 natural) {
    whole = int2(x);
    natural = uint2(x);
}
