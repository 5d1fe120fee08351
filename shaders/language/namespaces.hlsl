namespace units
{
    static const int scale = 10;
    struct Length { int value; };
    int convert(int x) { return x * scale; }
    namespace imperial
    {
        static const int scale = 12;
        int convert(int x);
    }
}
namespace units { Length metres(int x) { Length length = { convert(x) }; return length; } }
int units::imperial::convert(int x) { return x * scale; }
int convert(int x) { return -x; }

int4 test(int x)
{
    units::Length length = units::metres(x);
    return int4(length.value, units::imperial::convert(x), convert(x), units::scale);
}
