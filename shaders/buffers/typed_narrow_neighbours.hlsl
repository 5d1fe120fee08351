RWBuffer<uint> cells;

[numthreads(7, 1, 1)]
void main(uint id : SV_GroupIndex) { cells[id] = 200 + id; }
