TEXTURE<float> image;
SamplerState nearest;

float4 test(LOCATION location, int2 offset) { return image.GatherRed(nearest, location, offset); }
