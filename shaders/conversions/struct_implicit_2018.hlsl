struct Size { int width, height; };
struct Point { int x, y; };
int area(Size size) { return size.width * size.height; }

int test(int x)
{
    Point corner = { x, 3 };
    Size size = corner;
    return area(corner) + size.height;
}
