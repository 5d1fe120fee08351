Buffer<T> texels;
RWStructuredBuffer<T> results;

[numthreads(3, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    results[id] = texels[id];
    uint count;
    texels.GetDimensions(count);
    results[3] = count;
}
