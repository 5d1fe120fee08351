struct Flags { bool one; bool3 three; bool2x2 four; };
cbuffer Data { bool single; bool2 pair; bool list[2]; };
RWStructuredBuffer<Flags> flags;
RWByteAddressBuffer raw;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = single;
    results[1] = pair.x + 2 * pair.y;
    results[2] = list[0] + 2 * list[1];
    flags[1] = flags[0];
    flags[1].three.y = !flags[0].three.y;
    raw.Store<bool2>(8, raw.Load<bool2>(0));
}
