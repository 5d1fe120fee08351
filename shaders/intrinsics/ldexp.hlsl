T test(T x, T exponent) { return ldexp(x, exponent); }
