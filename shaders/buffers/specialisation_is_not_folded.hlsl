[[vk::constant_id(0)]] const int turns = 1;
[[vk::constant_id(1)]] const bool doubled = false;
[[vk::constant_id(2)]] const float base = 0.5;
static const float derived = base * turns + 1;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main()
{
    float total = 0;
    for (int i = 0; i < turns; i++) total += base;
    if (doubled) total *= 2;
    results[0] = total;
    results[1] = derived;
    results[2] = int2(turns, -turns).y >> 1;
}
