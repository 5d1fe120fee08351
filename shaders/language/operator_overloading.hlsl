struct Pair
{
    int a, b;
    Pair operator+(Pair other) { Pair sum = { a + other.a, b + other.b }; return sum; }
    Pair operator*(int scale) { Pair scaled = { a * scale, b * scale }; return scaled; }
    Pair operator-() { return this * -1; }
    bool operator<(Pair other) { return a < other.a; }
    int operator[](int index) { return index == 0 ? a : b; }
    int operator()(int x, int y) { return a * x + b * y; }
};

void test(int x, out int results[4])
{
    Pair p = { x, 1 };
    Pair q = p + p * 2;
    results[0] = q[0];
    results[1] = (-q)[1];
    results[2] = p < q;
    results[3] = q(10, 100);
}
