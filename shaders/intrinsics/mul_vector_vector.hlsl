R test(A x, B y) { return mul(x, y); }
