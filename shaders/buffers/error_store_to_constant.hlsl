cbuffer Settings { int gain; };

[numthreads(1, 1, 1)]
void main()
{
    gain = 1;
}
