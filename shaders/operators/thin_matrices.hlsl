T test(T a, T b)
{
    T result = a * b - a;
    result++;
    return -result + (a < b);
}
