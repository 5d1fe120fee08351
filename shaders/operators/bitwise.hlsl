void test(T a, T b, out T both, out T either, out T differing, out T inverted)
{
    both = a & b;
    either = a | b;
    differing = a ^ b;
    inverted = ~a;
}
