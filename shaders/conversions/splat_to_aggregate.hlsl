struct Inner { bool flag; float2x2 grid; };
struct Outer { int whole; Inner inner[2]; float real; };

void test(float x, out float results[5])
{
    Outer outer = (Outer)x;
    int cells[3] = (int[3])x;
    results[0] = outer.whole;
    results[1] = outer.inner[1].flag;
    results[2] = outer.inner[1].grid[0][1];
    results[3] = outer.real;
    results[4] = cells[2];
}
