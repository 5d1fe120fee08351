R test(T x) { return transpose(x); }
