struct Key { int id; float2 at; };
static const Key keys[] = { 1, 0.5, 1.5, { 2, float2(2.5, 3.5) }, (Key)3 };
static const float3x3 grid = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
static const float2x2 corner = (float2x2)grid;

void test(int x, out float results[5])
{
    float sized[keys[1].id + (int)corner[1][1]];
    results[0] = sizeof(keys) / sizeof(Key);
    results[1] = keys[x].at.y;
    results[2] = corner[x][0];
    results[3] = sizeof(sized) / 4;
    results[4] = ((float3)keys[x]).x + keys[2].at.x;
}
