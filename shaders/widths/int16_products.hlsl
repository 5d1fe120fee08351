int16_t test(int16_t2 x, int16_t2x2 y, out int16_t2 product) {
    product = mul(x, y);
    return dot(x, y[1]);
}
