#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define WIDTH 3

int4 test(int x)
{
    int valueWIDTH = 10, value3 = 20, shifted = x;
    JOIN(int, WIDTH) triple = x;
    shifted PASTE(<<, =) 2;
    return int4(PASTE(value, WIDTH), JOIN(value, WIDTH), PASTE(0x, 1f) + PASTE(, triple.z), shifted);
}
