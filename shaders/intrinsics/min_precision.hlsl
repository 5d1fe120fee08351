void test(min16float2 x, min16int i, min16uint u, out float2 floats, out int3 integers) {
    floats = lerp(abs(x), saturate(x), 0.5) + floor(x);
    integers = int3(max(i, -2), countbits(u), asint(i));
}
