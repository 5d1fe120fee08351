[numthreads(1, 1, 1)]
void main()
{
    float2 v = 0;
    float depth = v.z;
}
