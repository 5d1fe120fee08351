struct Hit { uint id; float distance; };
AppendStructuredBuffer<Hit> hits;

[numthreads(1, 1, 1)]
void main()
{
    uint capacity, stride;
    hits.GetDimensions(capacity, stride);
    Hit first = { capacity, 0.5 }, second = { stride, 1.5 };
    hits.Append(first);
    hits.Append(second);
}
