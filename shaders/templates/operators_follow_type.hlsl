template<typename T> T halved(T x) { return x / 2; }
template<typename T> bool negative(T x) { return x < 0; }

void test(int x, out float results[5])
{
    results[0] = halved(x);
    results[1] = halved<float>(x);
    results[2] = halved<uint>(x) >> 24;
    results[3] = negative(x);
    results[4] = negative<uint>(x);
}
