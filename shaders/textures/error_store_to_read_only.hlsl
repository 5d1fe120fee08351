Texture2D<float> image;

[numthreads(1, 1, 1)]
void main()
{
    image[uint2(0, 0)] = 1;
}
