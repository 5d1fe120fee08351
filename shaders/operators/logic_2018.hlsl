void test(T a, T b, out T both, out T either, out T negated, out T chosen)
{
    both = a && b;
    either = a || b;
    negated = !a;
    chosen = a ? a : b;
}
