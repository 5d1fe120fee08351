Texture2D<unorm float4> unsigned_codes;
Texture2D<snorm float4> signed_codes;
Texture2D<float4> encoded;

void test(uint2 at, out float4 from_unorm, out float4 from_snorm, out float4 from_srgb)
{
    from_unorm = unsigned_codes[at];
    from_snorm = signed_codes[at];
    from_srgb = encoded[at];
}
