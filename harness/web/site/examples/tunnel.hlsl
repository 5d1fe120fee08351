// Any Texture2D is given a test pattern.
// Any varying runs from 0 at the top left to 1 at the bottom right.
Texture2D pattern;
SamplerState repeating;
float time;
float2 resolution;

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    float2 view = (uv - 0.5) * resolution / resolution.y;
    view += 0.1 * sin(time * float2(0.7, 1.1));
    float radius = length(view);
    float turn = atan2(view.y, view.x) / radians(180);
    float2 place = float2(turn, 0.2 / radius) + time * float2(0.05, 0.3);
    float3 wall = pattern.Sample(repeating, place).rgb;
    return float4(wall * smoothstep(0.02, 0.45, radius), 1);
}
