Texture2D<float> image;
SamplerState edges;

float test(float2 location) { return image.SampleLevel(edges, location, 0); }
