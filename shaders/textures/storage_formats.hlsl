[[vk::image_format(FORMAT)]] RWTexture2D<T> image;

[numthreads(2, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) { image[id] = (T)(float4(VALUES) * id.x); }
