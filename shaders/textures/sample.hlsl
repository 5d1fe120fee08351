TEXTURE<float> image;
SamplerState nearest;

float test(LOCATION location) { return image.Sample(nearest, location); }
