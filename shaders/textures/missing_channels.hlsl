Texture2D colours;
Texture2D<uint4> counts;

void test(uint2 at, out float4 colour, out uint4 count)
{
    colour = colours[at];
    count = counts[at];
}
