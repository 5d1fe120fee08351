bool test(int x) { return sign(x) == -1; }
