Texture2DMSArray<float4> image;

float2 test(int index) { return image.GetSamplePosition(index) * 16; }
