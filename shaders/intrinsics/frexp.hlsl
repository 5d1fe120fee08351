T test(T x, out T exponent) { return frexp(x, exponent); }
