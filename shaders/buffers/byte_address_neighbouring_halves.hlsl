RWByteAddressBuffer bytes;

[numthreads(7, 1, 1)]
void main(uint id : SV_GroupIndex) { bytes.Store<uint16_t>(2 * id, uint16_t(100 + id)); }
