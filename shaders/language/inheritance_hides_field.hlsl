struct Empty { int seven() { return 7; } };
struct Base : Empty { int value; int base_value() { return value; } };
struct Derived : Base { int value; };

int3 test(int x)
{
    Derived derived = { x, 2 };
    derived.value += 10;
    return int3(derived.value, derived.base_value(), derived.seven());
}
