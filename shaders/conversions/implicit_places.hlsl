int as_argument(int x) { return x; }
int as_result(float x) { return x; }

void test(float x, out float results[5])
{
    int initialised = x;
    int table[4] = { 10, 20, 30, 40 };
    results[0] = initialised;
    results[1] = as_argument(x);
    results[2] = as_result(x);
    results[3] = table[x > 0];
    results[4] = 0;
    if (x - 2) results[4] = 1;
}
