struct Pair { float2 a; float b; };

cbuffer Data {
    float a;
    float3 b;
    float2 c;
    float3 d;
    float e[2];
    float f;
    Pair g;
    float h;
    float2x3 m;
    float i;
};
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    float values[] = { a, b.z, c.y, d.x, e[1], f, g.b, h, m[1][2], i };
    for (int k = 0; k < 10; k++)
        results[k] = values[k];
}
