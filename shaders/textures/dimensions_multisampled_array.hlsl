Texture2DMSArray<float4> image;

void test(out uint3 size, out uint samples) { image.GetDimensions(size.x, size.y, size.z, samples); }
