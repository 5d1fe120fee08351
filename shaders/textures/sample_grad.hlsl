TEXTURE<float> image;
SamplerState nearest;

float test(LOCATION location, GRADIENT across, GRADIENT down)
{
    return image.SampleGrad(nearest, location, across, down);
}
