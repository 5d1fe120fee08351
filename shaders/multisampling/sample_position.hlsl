Texture2DMS<float4> image;

float2 test(int index) { return image.GetSamplePosition(index) * 16; }
