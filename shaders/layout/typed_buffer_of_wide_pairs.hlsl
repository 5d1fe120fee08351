Buffer<uint64_t2> pairs;
RWBuffer<uint64_t2> swapped;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) { swapped[id] = pairs[id].yx + 1; }
