Texture2D<uint> images[2][2];
RWStructuredBuffer<uint> io;

Texture2D<uint> pick(Texture2D<uint> row[2], uint column) {
    if (column > 1) return images[0][0];
    return row[column];
}

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 3; i++) io[i] = pick(images[1], io[i])[uint2(0, 0)];
}
