void test(T value, T count, out T left, out T right)
{
    left = value << count;
    right = value >> count;
}
