RW_TEXTURE<uint> image;
StructuredBuffer<uint4> places;

[numthreads(1, 1, 1)]
void main()
{
    INDEX from = (INDEX)places[0], to = (INDEX)places[1];
    image[to] = image.Load(from) + 100;
    image[from] += 50;
}
