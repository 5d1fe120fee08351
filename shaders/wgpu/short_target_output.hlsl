float3 pixel_main() : SV_Target { return float3(0.25, 0.5, 2); }
