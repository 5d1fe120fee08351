sampler1D strip;
sampler3D volume;
samplerCUBE cube;

void test(float3 at, out float2 from_strip, out float2 from_volume, out float2 from_cube)
{
    from_strip = float2(tex1D(strip, at.x).r, tex1Dproj(strip, float4(at, 4)).r);
    from_volume = float2(tex3D(volume, at).r, tex3Dlod(volume, float4(at.yzx, 0)).r);
    from_cube = float2(texCUBE(cube, at).r, texCUBElod(cube, float4(-at.yzx, 0)).r);
}
