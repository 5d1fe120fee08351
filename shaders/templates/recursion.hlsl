template<uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template<> struct Factorial<0> { static const uint value = 1; };

template<uint N> uint power(uint x) { return x * power<N - 1>(x); }
template<> uint power<0>(uint x) { return 1; }

// Naming the next instance must not instantiate it.
template<int N> struct Counter
{
    int start;
    Counter<N + 1> next() { Counter<N + 1> result = { start }; return result; }
    int get() { return start + N; }
};

void test(uint x, out uint results[3])
{
    Counter<0> counter = { x };
    results[0] = Factorial<5>::value;
    results[1] = power<4>(x);
    results[2] = counter.next().next().get();
}
