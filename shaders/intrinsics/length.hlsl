float test(T x) { return length(x); }
