void test(int4 v, out int4 rotated, out int4 partial, out int4 nested, out int4 stepped)
{
    rotated = partial = nested = stepped = v;
    rotated.yzwx = rotated;
    partial.wx = 9;
    nested.wzy.xz = int2(7, 8);
    stepped.zx++;
}
