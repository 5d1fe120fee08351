uint2 test(int2 x, out int2 back, out float2 same) {
    back = asint(asuint(x));
    same = asfloat(asfloat(x));
    return asuint(x);
}
