void test(out uint words[5], out float floats[3]) {
    words[0] = max(1, 3000000000);
    words[1] = min(-1, 1);
    words[2] = asuint(1.0);
    words[3] = asuint(1);
    words[4] = firstbithigh(0xffffffff);
    floats[0] = max(1, 2) / 4;
    floats[1] = max(1, 2.0) / 4;
    floats[2] = asfloat(0x40490000);
}
