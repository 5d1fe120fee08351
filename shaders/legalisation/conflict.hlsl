StructuredBuffer<uint> first, second;
RWStructuredBuffer<uint> io;

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> source = first;
    if (io[0] > 0) source = second;
    io[0] = source[0];
}
