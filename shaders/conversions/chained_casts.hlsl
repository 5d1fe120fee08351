void test(float x, out float results[5])
{
    results[0] = (float)(int)x;
    results[1] = (float)(bool)x;
    results[2] = (bool)(int)(x / 8);
    results[3] = (uint)(int)x >> 28;
    results[4] = ((float3)(float)float2(x, 1)).y;
}
