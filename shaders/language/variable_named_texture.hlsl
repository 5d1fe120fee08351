Texture2D<float> Texture;
sampler Sampler;

float test(float2 uv) { return Texture.SampleLevel(Sampler, uv, 0); }
