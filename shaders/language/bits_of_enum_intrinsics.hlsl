enum Flags { LOW = 3, HIGH = 0x40000001 };

uint4 test(uint a, bool p) {
    Flags flags = (Flags)a;
    uint bits = 6;
    bits |= max(p, false);
    return uint4(max(flags, LOW) & 0xff, (min(flags, HIGH) + 1) << 1, ~abs(flags), bits);
}
