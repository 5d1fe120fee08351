Buffer<T> source;

void test(int index, out T indexed, out T loaded, out uint count)
{
    indexed = source[index];
    loaded = source.Load(index - 1);
    source.GetDimensions(count);
}
