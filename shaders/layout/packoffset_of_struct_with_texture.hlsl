struct Layer
{
    float2 scale;
    Texture2D<float> image;
    float bias;
};

cbuffer Material
{
    float4 tint : packoffset(c0) : packoffset(c2);
    Layer layer : packoffset(c1);
};

float4 test(int unused) { return float4(layer.scale, layer.bias, tint.y); }
