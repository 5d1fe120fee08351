// Two floats in one word, as halves, and back again.
uint test(float2 pair, out float2 unpacked)
{
    uint2 halves = f32tof16(pair);
    uint word = halves.x | halves.y << 16;
    unpacked = f16tof32(uint2(word, word >> 16));
    return word;
}

RWStructuredBuffer<uint> words;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    float2 unpacked;
    words[id] = test(float2(id, 0.5), unpacked);
}
