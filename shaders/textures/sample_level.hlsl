TEXTURE<float> image;
SamplerState nearest;

float test(LOCATION location, float level) { return image.SampleLevel(nearest, location, level); }
