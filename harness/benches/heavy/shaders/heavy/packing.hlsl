// Little but the operations that `--exact` changes, which makes it that flag's worst case.

RWStructuredBuffer<uint2> results;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint state = id, steps = 0;
    for (; steps < 8192; steps++) {
        float value = clamp((state & 0xffff) * 0.37 - 5000, -4000, 9000);
        state += f32tof16(value) + (int)value + state / (steps + id + 1);
    }
    results[id] = uint2(steps, state);
}
