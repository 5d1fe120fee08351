template<typename T> using Triple = vector<T, 3>;
template<typename T> T middle(Triple<T> v) { return v.y; }
template<typename A, typename B> auto product(A a, B b) { return a * b; }

void test(int x, out float results[3])
{
    auto whole = product(x, 3) / 2;
    auto real = product(x, 3.0f) / 2;
    decltype(whole) again = real;
    results[0] = whole;
    results[1] = real;
    results[2] = middle(int3(0, again, 0)) / 3;
}
