static const uint COUNT = countbits(0xf0u) + firstbithigh(4u);
static const float2 TURNED = mul(float2x2(0, -1, 1, 0), float2(3, 4));

int test(int x, out float2 turned) {
    int sized[max(COUNT, 2u) + (int)length(float2(3, 4))] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 };
    turned = TURNED;
    switch (x) {
    case abs(-2): return sized[10];
    case (int)determinant(float2x2(2, 1, 1, 2)): return sized[COUNT];
    default: return 0;
    }
}
