static const float unit = 0.5;
float scaled(float2 v = 3, int by = 2.75, float more = unit * 4) { return v.y * by + more; }

float3 test(float x)
{
    float unit = 100;
    return float3(scaled(), scaled(x), scaled(x, unit));
}
