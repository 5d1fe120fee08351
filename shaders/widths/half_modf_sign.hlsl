T test(T x, out T whole, out T direction) {
    direction = sign(x);
    return modf(x, whole);
}
