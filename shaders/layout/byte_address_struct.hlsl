struct Record { float a; float3 b; float2x2 m; int c[2]; };
ByteAddressBuffer source;
RWByteAddressBuffer results;

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
    Record record = source.Load<Record>(zero + 4);
    record.b = record.b.zyx;
    record.m[0][1] = -1;
    results.Store<Record>(zero, record);
}
