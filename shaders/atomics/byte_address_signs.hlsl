RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main() {
    bytes.InterlockedMin(0, -3);
    bytes.InterlockedMin(4, (uint)-3);
    bytes.InterlockedMax(8, -3);
    bytes.InterlockedMax(12, (uint)-3);
}
