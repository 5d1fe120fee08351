Texture2D<uint> drawn;
RWStructuredBuffer<uint> total;

uint pixel_main(float4 position : SV_Position) : SV_Target
{
    return 1 + uint(position.x) + 10 * uint(position.y);
}

[numthreads(3, 2, 1)]
void sum(uint2 id : SV_DispatchThreadID) { InterlockedAdd(total[0], drawn[id]); }
