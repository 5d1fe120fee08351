void test(int whole, float fraction, out int results[6])
{
    int product = whole, sum = -whole, quotient = whole, remainder = whole;
    int3 vector_product = whole;
    uint divided = -whole;
    product *= fraction;
    sum += fraction;
    quotient /= fraction;
    remainder %= fraction * 4;
    vector_product *= float3(0, fraction, 1);
    divided /= -2;
    results[0] = product;
    results[1] = sum;
    results[2] = quotient;
    results[3] = remainder;
    results[4] = vector_product.y;
    results[5] = divided;
}
