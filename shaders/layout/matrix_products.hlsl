cbuffer Data {
    column_major float3x4 columns;
    row_major float3x4 rows;
};
RWStructuredBuffer<float4> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = float4(mul(columns, float4(1, 0, 0, 2)), 0);
    results[1] = mul(float3(1, 0, 2), columns);
    results[2] = float4(mul(rows, float4(1, 0, 0, 2)), 0);
    results[3] = mul(float3(1, 0, 2), rows);
}
