static const int2 tile = int2(2, 3);
static const uint cells = tile.x * tile.y;
static const int steps[] = { 1, 4 };
groupshared int storage[cells > 4 ? cells << 1 : 1];
RWStructuredBuffer<int> results;

[numthreads(cells / 2, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    switch (id)
    {
    case cells % 3: results[id] = sizeof(storage) / 4; break;
    case steps[0]: results[id] = 10; break;
    case (int)2.9: results[id] = 20; break;
    }
}
