void test(int4 v, uint i, out int read, out int through_swizzle, out int4 written, out int4 swizzled)
{
    read = (v * 2)[i];
    through_swizzle = v.wzy[i];
    written = swizzled = v;
    written[i] += 10;
    swizzled.wxz[i] = 0;
}
