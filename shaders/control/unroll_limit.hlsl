// Counts the passes of three loops that would each make `wanted` of them.
uint3 test(uint wanted)
{
    uint3 passes = 0;
    [unroll(3)]
    for (uint i = 0; i < wanted; ++i) {
        passes.x++;
        if (i == 1) continue;
    }
    [unroll(5)]
    do passes.y++; while (passes.y < wanted);
    [unroll]
    while (passes.z < wanted) passes.z++;
    return passes;
}
