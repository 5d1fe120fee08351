R test(T bits) { return isnan(asfloat(bits)); }
