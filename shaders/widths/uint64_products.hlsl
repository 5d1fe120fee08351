uint64_t test(uint64_t2 x, uint64_t2x2 y, out uint64_t2 product) {
    product = mul(x, y);
    return dot(x, y[1]);
}
