[numthreads(1, 1, 1)]
void main()
{
    bool2 a = true, b = false;
    bool2 both = a && b;
}
