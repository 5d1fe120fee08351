StructuredBuffer<T> values;
RWBuffer<vector<T, 4> > texels;

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    texels[id] = values[id];
    texels[id + 4] = 1;
}
