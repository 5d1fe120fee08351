struct Run { uint first; uint rest[3]; };
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main()
{
    bytes.Store(4, bytes.Load<Run>(0));
    bytes.Store3(24, bytes.Load3(20));
}
