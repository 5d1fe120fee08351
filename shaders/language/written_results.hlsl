void add_ten(inout int x) { x += 10; }

void test(int x, out int results[4])
{
    int a = x, b = x, c = x, d[2] = { x, x };
    ++(++a);
    (b = 5) *= 2;
    (c += 1) -= 5;
    add_ten(++d[1]);
    results[0] = a;
    results[1] = b;
    results[2] = c;
    results[3] = d[1];
}
