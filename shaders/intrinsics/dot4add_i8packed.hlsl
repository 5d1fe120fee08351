int test(uint x, uint y, int sum) { return dot4add_i8packed(x, y, sum); }
