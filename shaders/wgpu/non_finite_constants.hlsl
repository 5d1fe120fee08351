static const float table[] = { 1, asfloat(0x7f800000), asfloat(0xff800000), asfloat(0x7fc00000) };
static float2 far = float2(asfloat(0x7f800000), 2);

float3 test(uint index) {
    far.y += index;
    return float3(table[index], far);
}
