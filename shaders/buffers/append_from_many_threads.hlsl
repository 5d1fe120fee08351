AppendStructuredBuffer<uint> marks;

[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    if (id % 3 == 0) marks.Append(7);
}
