Texture2D<float> shadow;
SamplerComparisonState nearer;

float test(float2 uv, float depth) { return shadow.SampleCmpLevelZero(nearer, uv, depth); }
