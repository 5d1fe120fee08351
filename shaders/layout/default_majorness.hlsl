struct Wrapped { float2x2 plain; row_major float2x2 rows; };
ConstantBuffer<Wrapped> wrapped;
StructuredBuffer<float2x2> matrices;
#pragma pack_matrix(row_major)
cbuffer Later { float2x2 afterPragma; column_major float2x2 columns; };
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = wrapped.plain[0][1];
    results[1] = wrapped.rows[0][1];
    results[2] = matrices[1][0][1];
    results[3] = afterPragma[0][1];
    results[4] = columns[0][1];
}
