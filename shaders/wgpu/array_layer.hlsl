Texture2DArray<float> layers;
SamplerState nearest;

float test(float layer) { return layers.SampleLevel(nearest, float3(0.5, 0.5, layer), 0); }
