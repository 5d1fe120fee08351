RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main()
{
    uint start = bytes.Load(0);
    bytes.Store4(start, uint4(1, 2, 3, 4));
    bytes.Store3(start + 20, bytes.Load3(start).zyx);
    bytes.Store2(start + 36, 7);
    bytes.Store(start + 44, -1);
}
