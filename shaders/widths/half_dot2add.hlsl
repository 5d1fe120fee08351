float test(half2 x, half2 y, float sum) { return dot2add(x, y, sum); }
