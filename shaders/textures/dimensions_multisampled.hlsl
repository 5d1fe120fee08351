Texture2DMS<float4> image;

void test(out uint2 size, out uint samples) { image.GetDimensions(size.x, size.y, samples); }
