Texture2D<float> image;
SamplerComparisonState comparison;

float test(float reference) { return image.SampleCmpLevelZero(comparison, 0.5, reference); }
