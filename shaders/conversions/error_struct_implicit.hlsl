struct Size { int width, height; };
struct Point { int x, y; };

[numthreads(1, 1, 1)]
void main()
{
    Point corner = { 1, 2 };
    Size size = corner;
}
