static const int value = 1;
int pick(int x) { return 10; }

namespace outer
{
    static const int value = 2;
    enum Colour { Red = 5, Green };
    namespace inner { int get() { return value * 10 + ::value; } }
    int pick(float x) { return 20; }
}
namespace alias = outer::inner;

struct Light { int power; };
int shine(Light Light) { return Light.power; }

int through_prototype(int x) { int defined_later(int); return defined_later(x); }
int defined_later(int x) { return x + 40; }

void test(int x, out int results[7])
{
    using namespace outer;
    using alias::get;
    Light Light = { x };
    float length = length(float2(3, 4) * x);
    results[0] = get();
    results[1] = Green + outer::Colour::Red;
    results[2] = pick(x) + pick((float)x);
    results[3] = shine(Light);
    results[4] = through_prototype(x);
    results[5] = round(length);
    if (int half_of = x / 2) results[6] = half_of; else results[6] = -1;
}
