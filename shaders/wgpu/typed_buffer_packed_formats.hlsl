[[vk::image_format("rgb10a2")]] Buffer<float4> normalised;
[[vk::image_format("r11g11b10f")]] RWBuffer<float3> floats;
RWStructuredBuffer<float4> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = normalised[0];
    results[1] = float4(floats[0], 0);
    floats[1] = float3(2, -1, 0.75);
}
