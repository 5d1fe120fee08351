T test(T x) { return rcp(x); }
