struct Pushed
{
    float2 scale;
    int bias;
};

[[vk::push_constant]] Pushed pushed;
[[vk::constant_id(0)]] const int count = 1;
[[vk::constant_id(3)]] const float gain = 1;
[[vk::constant_id(4)]] const bool negate = false;
[[vk::constant_id(5)]] const uint untouched = 9;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main()
{
    results[0] = pushed.scale.x * count + pushed.bias;
    results[1] = pushed.scale.y * (negate ? -gain : gain);
    results[2] = untouched;
}
