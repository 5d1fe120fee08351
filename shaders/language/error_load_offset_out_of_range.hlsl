Texture2D<float> image;
RWStructuredBuffer<float> values;

[numthreads(1, 1, 1)]
void main() { values[0] = image.Load(0, int2(0, -9)); }
