void negate(inout int2 pair) { pair = -pair; }

void test(T m, out T swapped, out T updated)
{
    swapped = updated = m;
    swapped._12_21 = swapped._21_12;
    swapped._m02_m12 = 0;
    updated._11_23 *= int2(10, 100);
    updated._m01++;
    negate(updated._13_21);
}
