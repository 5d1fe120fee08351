cbuffer Constants {
    column_major float2x3 a;
    column_major float3x3 b;
    column_major float3x2 c;
};
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    float2x2 product = mul(mul(a, b), c);
    for (uint i = 0; i < 4; i++) results[i] = product[i / 2][i % 2];
}
