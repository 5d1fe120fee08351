#define SUM(a, b) a + b
#define TWICE(x) ((x) + (x))
#define APPLY(macro, x) macro(x)
#define NOT_A_FUNCTION (3)

void test(int x, out int results[5])
{
    int TWICE = 100, grown = x;
#define grown (grown + 1)
    results[0] = SUM(x, 2) * 10;
    results[1] = APPLY(TWICE, TWICE(x));
    results[2] = TWICE + NOT_A_FUNCTION;
    results[3] = grown;
    results[4] = SUM(max(x, 9),
                     1);
}
