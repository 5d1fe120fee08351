void test(int a, int b, int c, out int results[10])
{
    results[0] = a + b * c;
    results[1] = a - b - c;
    results[2] = a * b % c;
    results[3] = a << b - 1;
    results[4] = a & b == 3;
    results[5] = a | b ^ c & 6;
    results[6] = a > b > c;
    results[7] = -a * -b - ~c;
    results[8] = !a + b;
    results[9] = a || b && !c;
}
