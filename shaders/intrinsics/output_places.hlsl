void test(float2 x, uint index, out float4 swizzled, out float elements[2], out uint after) {
    swizzled = 9;
    swizzled.yz = modf(x, swizzled.wx);
    elements[0] = elements[1] = 9;
    after = index;
    frexp(x.x, elements[after++]);
}
