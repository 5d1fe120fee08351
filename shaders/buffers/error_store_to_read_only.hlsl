StructuredBuffer<int> numbers;

[numthreads(1, 1, 1)]
void main()
{
    numbers[0] = 1;
}
