void test(int3 v, int s, out int3 difference, out int3 quotient, out int3 shifted, out float3 scaled)
{
    difference = s - v;
    quotient = s / v;
    shifted = s >> v;
    scaled = v * 0.5f;
}
