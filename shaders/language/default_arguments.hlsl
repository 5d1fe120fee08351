static int calls = 0;
int next() { return ++calls; }
int sum(int a, int b = 10, int2 c = int2(100, 200));
int sum(int a, int b, int2 c) { return a + b + c[1]; }
int stamped(int stamp = next()) { return stamp; }

struct Scaler
{
    int apply(int x, int by = factor) { return x * by; }
    static const int factor = 3;
};

void test(int x, out int results[4])
{
    Scaler scaler;
    calls = 0;
    results[0] = sum(x);
    results[1] = sum(x, 20);
    results[2] = stamped() * 10 + stamped();
    results[3] = scaler.apply(x);
}
