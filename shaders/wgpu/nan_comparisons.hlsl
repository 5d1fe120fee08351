void test(float2 x, float2 y, out bool2 equal, out bool2 unequal, out bool2 less, out bool2 truth) {
    equal = x == y;
    unequal = x != y;
    less = x < y;
    truth = (bool2)x;
}
