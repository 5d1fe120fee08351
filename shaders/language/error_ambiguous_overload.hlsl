void mix(int a, float b) {}
void mix(float a, int b) {}

[numthreads(1, 1, 1)]
void main()
{
    int x = 1;
    mix(x, x);
}
