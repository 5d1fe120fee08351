void vertex_main(inout float4 position : SV_Position, inout float2 shade : SHADE) {
    position.xy *= 2;
    shade = shade.yx;
}

float4 pixel_main(float2 shade : SHADE) : SV_Target { return shade.xyxy; }
