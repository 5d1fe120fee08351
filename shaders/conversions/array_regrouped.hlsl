void test(int3 triples[2], uint index, out int2 pair, out float shorter[4])
{
    pair = ((int2[3])triples)[index];
    shorter = (float[4])triples;
}
