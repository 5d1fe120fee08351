Texture2D<T> image;

T test(uint2 at) { return image[at]; }
