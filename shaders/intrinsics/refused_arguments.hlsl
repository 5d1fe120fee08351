RWStructuredBuffer<float4> io;
RWStructuredBuffer<uint2> pairs;
Texture2D image;
RWTexture2D<float4> target;
SamplerState nearest;

[numthreads(1, 1, 1)]
void main() {
    float4 v = io[0];
    float2x2 m = (float2x2)v;
    CALL;
}
