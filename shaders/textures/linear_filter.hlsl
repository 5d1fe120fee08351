Texture2D<float> image;
SamplerState smooth;

float test(float2 location, float level) { return image.SampleLevel(smooth, location, level); }
