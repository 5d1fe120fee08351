struct Hit { int id; float2 at; };

float3 test(bool nearer)
{
    Hit first = { 1, 2, 3 }, second = { 4, 5, 6 };
    Hit chosen = nearer ? first : second;
    return float3(chosen.id, (nearer ? second : first).at);
}
