struct Triple { int a, b, c; };

[numthreads(1, 1, 1)]
void main()
{
    Triple triple = (Triple)int2(1, 2);
}
