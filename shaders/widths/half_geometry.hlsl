void test(half3 x, half3 y, out half product, out half size, out half3 normal, out half3 mirrored) {
    product = dot(x, y);
    size = length(x);
    normal = cross(x, y);
    mirrored = reflect(x, y);
}
