void test(uint zero, out uint bits[5])
{
    float values[] = { 0.1f, 3.402823466e+38f, 1.175494351e-38f, 16777217.0f, 0.333333333333333333 };
    for (uint i = 0; i < 5; i++) bits[i] = asuint(values[i + zero]);
}
