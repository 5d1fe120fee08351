interface Shape { int area(); };
class Rectangle : Shape
{
    int2 size;
    int area() { return size.x * size.y; }
};

int test(int2 size)
{
    Rectangle rectangle;
    rectangle.size = size;
    return rectangle.area();
}
