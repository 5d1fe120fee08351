struct Pushed { float4 tint; float depth; uint channel; };
[[vk::push_constant]] ConstantBuffer<Pushed> pushed;

float4 vertex_main(uint id : SV_VertexID, out nointerpolation float picked : PICKED) : SV_Position
{
    picked = pushed.tint[pushed.channel];
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, pushed.depth, 1);
}

float4 pixel_main(nointerpolation float picked : PICKED) : SV_Target
{
    Pushed copy = pushed;
    return copy.tint * picked;
}
