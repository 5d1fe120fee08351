RWStructuredBuffer<uint> rising, falling;

[numthreads(1, 1, 1)]
void main()
{
    rising[0] = rising.IncrementCounter();
    rising[1] = rising.IncrementCounter();
    falling[0] = falling.DecrementCounter();
    falling[falling.DecrementCounter()] += 10;
}
