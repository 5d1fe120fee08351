T test(T a, T b) { return a % b; }
