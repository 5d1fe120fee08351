RWStructuredBuffer<uint> shaded;

[earlydepthstencil]
float4 pixel_main(float4 position : SV_Position) : SV_Target {
    shaded[uint(position.x)] = 1;
    return 0;
}
