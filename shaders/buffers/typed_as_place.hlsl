RWBuffer<int2> cells;

void exchange(inout int2 pair) { pair = pair.yx; }

[numthreads(1, 1, 1)]
void main()
{
    uint at = 0;
    cells[at++] *= 10;
    cells[at++].y = 0;
    exchange(cells[at++]);
    cells[at] = cells.Load(at)[1] + 0.5;
}
