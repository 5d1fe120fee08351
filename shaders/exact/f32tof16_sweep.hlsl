// Each invocation takes one finite half and the floats that must become it: itself, the next
// float, those around the midpoint to the next half, and the last float before that half.
RWStructuredBuffer<uint> results;
RWStructuredBuffer<uint> exponents;

// The bits of a half's value as a float. Code 0x7c00 gives 65536, where the halves end.
uint bitsOf(uint code) {
    uint exponent = code >> 10, fraction = code & 0x3ff;
    if (exponent == 0)
        return asuint(float(fraction) * asfloat((127 - 24) << 23));
    return (exponent + 127 - 15) << 23 | fraction << 13;
}

[numthreads(64, 1, 1)]
void main(uint code : SV_DispatchThreadID) {
    uint low = bitsOf(code), high = bitsOf(code + 1);
    uint middle = asuint((asfloat(low) + asfloat(high)) / 2);
    uint floats[] = { low, low + 1, middle - 1, middle, middle + 1, high - 1 };
    // Every conversion agrees with the code only if both their and and their or do.
    uint common = 0xffffffff, either = 0;
    for (int k = 0; k < 6; k++) {
        uint positive = f32tof16(asfloat(floats[k]));
        uint negative = f32tof16(asfloat(floats[k] | 0x80000000)) ^ 0x8000;
        common &= positive & negative;
        either |= positive | negative;
    }
    results[code] = common;
    results[0x7c00 + code] = either;
    if (code < 255)
        exponents[code] = f32tof16(asfloat(code << 23 | 0x7fffff));
}
