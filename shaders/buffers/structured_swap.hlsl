struct Entry { int key; float values[2]; };
RWStructuredBuffer<Entry> entries;

[numthreads(1, 1, 1)]
void main()
{
    const Entry kept = entries[0];
    entries[0] = entries[1];
    entries[1] = kept;
    entries[2].values = kept.values;
}
