struct Table { float2 entries[100]; };
ConstantBuffer<Table> source;
RWStructuredBuffer<Table> results;

[numthreads(1, 1, 1)]
void main() {
    Table table = source;
    results[0] = table;
}
