void test(T x, out R low, out R high) { asuint(x, low, high); }
