Texture1D<float> line1d;
Texture1DArray<float> lines;
RWTexture1D<float> written;
SamplerState bilinear;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = line1d.Load(int2(1, 0), 2);
    results[1] = line1d.SampleLevel(bilinear, 0.25, 0);
    results[2] = line1d.SampleLevel(bilinear, 0.125, 0, 2);
    results[3] = line1d.SampleGrad(bilinear, 0.25, 0.5, 0);
    results[4] = lines.Load(int3(1, 1, 0));
    results[5] = lines.SampleLevel(bilinear, float2(0.25, 1), 0);
    uint width, levels;
    line1d.GetDimensions(1, width, levels);
    results[6] = width * 10 + levels;
    written[1] = 5;
}
