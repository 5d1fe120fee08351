StructuredBuffer<uint> first, second;
RWStructuredBuffer<uint> results;

struct Reader {
    StructuredBuffer<uint> source;
    uint position;
    uint next() { return source[position++]; }
};
struct Readers { Reader left, right; };

static Readers readers;

Reader open(StructuredBuffer<uint> source, uint position) {
    Reader reader = { source, position };
    return reader;
}

void swap(inout Reader a, inout Reader b) {
    Reader old = a;
    a = b;
    b = old;
}

[numthreads(1, 1, 1)]
void main() {
    readers.left = open(first, 0);
    readers.right = open(second, 1);
    swap(readers.left, readers.right);
    for (uint i = 0; i < first[1]; i++) results[i] = readers.left.next() - readers.right.next();
}
