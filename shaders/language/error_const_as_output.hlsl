void reset(out int x) { x = 0; }

[numthreads(1, 1, 1)]
void main()
{
    const int fixed = 1;
    reset(fixed);
}
