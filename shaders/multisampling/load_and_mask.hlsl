Texture2DMS<float> source;

float4 pixel_main(float4 position : SV_Position) : SV_Target
{
    int2 at = int2(position.xy);
    return float4(source.Load(at, 0), source.Load(at, 1), source.Load(at, 2), source.Load(at, 3));
}
