double test(double2 x, double2x2 y, out double2 product, out double2x2 flipped) {
    product = mul(y, x);
    flipped = transpose(y);
    return dot(x, y[0]);
}
