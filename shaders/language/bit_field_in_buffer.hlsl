struct Record { uint kind : 4; uint index : 20; uint spill : 12; float weight; uint whole : 32; };
RWStructuredBuffer<Record> records;

void bump(inout uint value) { value += 0x11; }

[numthreads(1, 1, 1)]
void main()
{
    Record first = records[0];
    records[1].index = first.spill;
    records[1].whole = ~first.whole;
    records[1].weight = first.kind;
    bump(first.index);
    records[0] = first;
}
