bool test(int x) { return int64_t(-3) < x; }
