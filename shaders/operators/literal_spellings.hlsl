void test(uint zero, out uint integers[6], out float floats[7])
{
    uint written[] = { 017, 0x1F, 0XaBu, 10U, 0, 0xFFFFFFFF };
    float fractions[] = { .5, 5., 25e-2, 1.5E+2f, 2.F, 0.75h, 010.5 };
    for (uint i = 0; i < 6; i++) integers[i] = written[i + zero];
    for (uint j = 0; j < 7; j++) floats[j] = fractions[j + zero];
}
