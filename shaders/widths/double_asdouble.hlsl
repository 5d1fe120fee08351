R test(T low, T high) { return asdouble(low, high); }
