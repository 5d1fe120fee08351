struct Span { int first, last; };

void test(int x, out int joined[8], out float2x3 from_rows)
{
    Span span = { x, x + 1 };
    int pair[2] = { 10, 20 };
    int all[] = { span, pair, int2x2(1, 2, 3, 4) };
    float2x3 m = { pair, span, pair };
    joined = all;
    from_rows = m;
}
