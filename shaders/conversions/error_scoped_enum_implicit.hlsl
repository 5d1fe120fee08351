enum class Side { Left, Right };

[numthreads(1, 1, 1)]
void main()
{
    int side = Side::Right;
}
