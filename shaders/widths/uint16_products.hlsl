uint16_t test(uint16_t2 x, uint16_t2x2 y, out uint16_t2 product) {
    product = mul(x, y);
    return dot(x, y[1]);
}
