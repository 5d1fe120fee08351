Texture2DMSArray<float, 4> image;

float3 test(int3 at, int index)
{
    return float3(image.Load(at, index), image.sample[index][at], image.Load(at, index, int2(-1, 0)));
}
