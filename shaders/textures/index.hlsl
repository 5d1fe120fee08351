TEXTURE<float> image;

float2 test(INDEX index, uint mip) { return float2(image[index], image.mips[mip][index]); }
