RWTexture2D<uint> marks;

float4 pixel_main(float4 position : SV_Position) : SV_Target
{
    uint2 at = position.xy;
    if (at.x == 1) discard;
    marks[at] = 10 * at.y + at.x;
    return 0;
}
