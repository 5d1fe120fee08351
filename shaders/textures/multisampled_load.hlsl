Texture2DMS<float> image;

void test(int2 at, int index, out float loaded, out float indexed, out float first, out float moved)
{
    loaded = image.Load(at, index);
    indexed = image.sample[index][at];
    first = image[at];
    moved = image.Load(at, index, int2(-1, 1));
}
