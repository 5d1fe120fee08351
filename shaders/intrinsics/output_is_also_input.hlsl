void test(float x, out float sine, out float cosine, out float fraction, out float whole) {
    sine = x;
    sincos(sine, sine, cosine);
    whole = x;
    fraction = modf(whole, whole);
}
