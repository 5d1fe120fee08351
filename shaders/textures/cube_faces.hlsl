TextureCube<float> image;
SamplerState nearest;

float test(float3 direction) { return image.SampleLevel(nearest, direction, 0); }
