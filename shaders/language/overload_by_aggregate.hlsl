struct Circle { float radius; };
struct Square { float side; };
int kind(Circle shape) { return 1; }
int kind(Square shape) { return 2; }
int kind(float values[2]) { return 3; }
int kind(float values[3]) { return 4; }
int kind(float2x3 m) { return 5; }
int kind(float3x2 m) { return 6; }

void test(float x, out int results[6])
{
    float two[2] = { x, x }, three[3] = { two, x };
    results[0] = kind((Circle)x);
    results[1] = kind((Square)x);
    results[2] = kind(two);
    results[3] = kind(three);
    results[4] = kind((float2x3)x);
    results[5] = kind(transpose((float2x3)x));
}
