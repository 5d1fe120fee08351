void read(uint bits, out float value) { value = asfloat(bits); }
void read(uint bits, out uint value) { value = bits >> 28; }
void read(uint bits, out int2 value) { value = int2(bits >> 16, bits & 0xffff); }

void test(uint bits, out float real, out uint whole, out int2 halves)
{
    read(bits, real);
    read(bits, whole);
    read(bits, halves);
}
