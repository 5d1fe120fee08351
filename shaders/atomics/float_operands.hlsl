StructuredBuffer<float> values;
RWStructuredBuffer<uint> words;

[numthreads(1, 1, 1)]
void main() {
    InterlockedMax(words[0], values[0]);
    InterlockedAdd(words[1], values[1]);
}
