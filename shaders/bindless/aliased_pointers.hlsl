struct Cell { uint value; };
typedef vk::BufferPointer<Cell> Pointer;
struct Roots { Pointer first; Pointer second; };
[[vk::push_constant]] Roots roots;
RWStructuredBuffer<uint> results;

uint overwrite([[vk::aliased_pointer]] Pointer a, [[vk::aliased_pointer]] Pointer b) {
    a.Get().value = 1;
    b.Get().value = 2;
    return a.Get().value;
}

[numthreads(1, 1, 1)]
void main() { results[0] = overwrite(roots.first, roots.second); }
