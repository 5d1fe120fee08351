// Applies ATOMIC(destination, original) to a T in each kind of memory that holds the first input.

struct Record {
    T before;
    T counted[2];
};

StructuredBuffer<T> inputs;
RWStructuredBuffer<T> elements;
RWStructuredBuffer<Record> records;
RWStructuredBuffer<T> originals;
RWStructuredBuffer<T> finals;
groupshared T tile[2];

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    T original;
    elements[0] = inputs[0];
    ATOMIC(elements[zero], original);
    originals[0] = original;
    finals[0] = elements[0];

    records[0].counted[1] = inputs[0];
    ATOMIC(records[0].counted[zero + 1], originals[1]);
    finals[1] = records[0].counted[1];

    tile[1] = inputs[0];
    ATOMIC(tile[zero + 1], originals[2]);
    finals[2] = tile[1];
}
