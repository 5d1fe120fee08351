sampler2D image;

float pixel_main(float2 uv : TEXCOORD0) : SV_Target { return tex2Dbias(image, float4(uv, 9, 1)).r; }
