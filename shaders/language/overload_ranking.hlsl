int shape(float x) { return 1; }
int shape(float2 x) { return 2; }
int shape(float3 x) { return 3; }

int splat_or_convert(float3 x) { return 1; }
int splat_or_convert(int x) { return 2; }

int convert_or_truncate(int3 x) { return 1; }
int convert_or_truncate(float2 x) { return 2; }

int kind(int x) { return 1; }
int kind(uint x) { return 2; }
int kind(float x) { return 3; }
int kind(half x) { return 4; }
int kind(bool x) { return 5; }

// These join the intrinsic's overloads, and the second loses the tie with it.
struct Score { int points; };
int max(Score a, int b) { return -1; }
int max(int a, int b) { return -2; }

void test(float x, out int results[12])
{
    results[0] = shape(x.xx);
    results[1] = shape((int3)x);
    results[2] = splat_or_convert(x);
    results[3] = convert_or_truncate(x.xxx);
    results[4] = kind((int)x + 1);
    results[5] = kind(1u);
    results[6] = kind(1.0);
    results[7] = kind((half)x * 2.0);
    results[8] = kind(x > 0);
    results[9] = kind((x > 0) + (x > 0));
    results[10] = max((Score)x, 7);
    results[11] = max((int)x, 7);
}
