Texture2D<T> image;
SamplerState nearest;

vector<T, 4> test(float2 location) { return image.Gather(nearest, location); }
