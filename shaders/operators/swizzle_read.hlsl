void test(float4 v, out float4 reversed, out float3 repeated, out float2 nested, out float3 scalar)
{
    reversed = v.abgr;
    repeated = v.zzx;
    nested = v.wzy.zx.yx;
    scalar = v.y.xxx + (2).xxx + 0.5.rrr;
}
