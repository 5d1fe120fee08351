float4 pixel_main(uint index : SV_SampleIndex) : SV_Target { return 1u << index; }
