void test(T a, T b, out T both, out T either, out T differing, out T left, out T right)
{
    both = either = differing = left = right = a;
    both &= b;
    either |= b;
    differing ^= b;
    left <<= b;
    right >>= b;
}
