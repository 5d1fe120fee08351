RWTexture2D<int> image;

void negate(inout int value) { value = -value; }
void produce(out float value) { value = 7.5; }

[numthreads(1, 1, 1)]
void main()
{
    uint x = 0;
    image[uint2(x++, 0)] *= 10;
    int old = image[uint2(x++, 0)]++;
    negate(image[uint2(x++, 0)]);
    produce(image[uint2(x++, 0)]);
    image[uint2(x + 1, 0)] = image[uint2(x, 0)] = old + 100;
}
