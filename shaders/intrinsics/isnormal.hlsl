R test(T bits) { return isnormal(asfloat(bits)); }
