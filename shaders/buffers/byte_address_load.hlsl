ByteAddressBuffer bytes;

void test(uint offset, out uint one, out uint2 two, out uint3 three, out uint4 four, out uint size)
{
    one = bytes.Load(offset);
    two = bytes.Load2(offset + 4);
    three = bytes.Load3(offset);
    four = bytes.Load4(offset);
    bytes.GetDimensions(size);
}
