RWByteAddressBuffer bytes;

T test(uint from, uint to)
{
    T value = bytes.Load<T>(from);
    bytes.Store<T>(to, value + value);
    return value;
}
