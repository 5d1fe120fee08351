float gain < string label = "Gain"; float range[2] = { 0, 10 }; >;
RWStructuredBuffer<float> results < bool visible = false; >;
BlendState Additive { BlendEnable[0] = true; SrcBlend = ONE; };

[RootSignature("UAV(u0), CBV(b0)")]
[NumThreads(1, 1, 1)]
void main() { results[0] = gain; }

technique11 Only { pass First { SetComputeShader(CompileShader(cs_5_0, main())); } }
