R test(T bits) { return isinf(asfloat(bits)); }
