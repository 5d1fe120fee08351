R test(T bits) { return isfinite(asfloat(bits)); }
