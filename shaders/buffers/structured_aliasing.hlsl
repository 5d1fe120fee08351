RWStructuredBuffer<int> cells;

int4 test(uint here, uint there)
{
    int4 seen;
    cells[here] = 1;
    seen.x = cells[here];
    cells[there] = 2;
    seen.y = cells[here];
    int kept = cells[there]++;
    seen.z = cells[here];
    seen.w = kept;
    return seen;
}
