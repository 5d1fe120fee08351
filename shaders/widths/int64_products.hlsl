int64_t test(int64_t2 x, int64_t2x2 y, out int64_t2 product) {
    product = mul(x, y);
    return dot(x, y[1]);
}
