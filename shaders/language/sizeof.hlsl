struct Particle { float3 at; bool live; float2x3 frame; };
struct Mixed { float narrow; double wide; float last; };

void test(int x, out uint results[7])
{
    int counter = x;
    results[0] = sizeof(bool);
    results[1] = sizeof(float3);
    results[2] = sizeof(int3x3);
    results[3] = sizeof(Particle);
    results[4] = sizeof(Mixed);
    results[5] = sizeof(counter++);
    results[6] = counter;
}
