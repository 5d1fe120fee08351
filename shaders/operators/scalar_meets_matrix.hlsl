void test(float2x3 m, float s, out float2x3 sum, out float2x3 difference, out float2x3 product,
          out float2x3 quotient, out bool2x3 less)
{
    sum = m + s;
    difference = s - m;
    product = s * m;
    quotient = s / m;
    less = m < s;
}
