void test(T value, T count, out T left, out T right, out T assigned)
{
    left = value << count;
    right = value >> count;
    assigned = value;
    assigned <<= count;
}
