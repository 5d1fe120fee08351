template<typename T> T twice(T x) { return x + x; }
template<typename T> T larger(T a, T b) { return a > b ? a : b; }
template<typename T, int N> T last(vector<T, N> v) { return v[N - 1]; }
template<typename T, int R, int C> int shape(matrix<T, R, C> m) { return R * 10 + C; }
template<typename T, uint N> T total(T values[N])
{
    T sum = 0;
    for (uint i = 0; i < N; i++) sum += values[i];
    return sum;
}
template<typename To, typename From> To narrowed(From x) { return (To)x; }

void test(float x, out float results[6])
{
    float values[3] = { x, 1, 2 };
    results[0] = twice((int)x);
    results[1] = larger(x, 1);
    results[2] = last(float3(0, 0, x));
    results[3] = shape((float2x3)x);
    results[4] = total(values);
    results[5] = narrowed<int>(x);
}
