struct Cell { uint bits; };
RWStructuredBuffer<uint> results;

uint3 flip(uint3 bits) { return bits ^ 1; }

[numthreads(1, 1, 1)]
void main() {
    Cell cell = (Cell)0;
    results[0] = flip(cell.bits.xxx).x;
}
