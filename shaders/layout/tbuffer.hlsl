tbuffer Data { float a[2]; float b; float3 c; };
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = a[1];
    results[1] = b;
    results[2] = c.x;
}
