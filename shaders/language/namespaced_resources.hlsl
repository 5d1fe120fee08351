namespace lighting
{
    cbuffer Settings { int gain; };
    StructuredBuffer<int> levels;
    static int offset = 5;
}
static int gain = 1000;

int test(uint i) { return lighting::levels[i] * lighting::gain + lighting::offset + gain; }
