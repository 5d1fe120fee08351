RWStructuredBuffer<float2> positions;

float4 pixel_main(float2 uv : TEXCOORD0) : SV_Target {
    for (int index = 0; index < 4; index++) {
        positions[index] = 16 * (EvaluateAttributeAtSample(uv, index) - 0.5);
    }
    return 0;
}
