RWStructuredBuffer<int> as_int;
RWStructuredBuffer<uint> as_uint;
RWStructuredBuffer<float> as_float;

#define STORE(index, character) \
    as_int[index] = character;  \
    as_uint[index] = character; \
    as_float[index] = character

[numthreads(1, 1, 1)]
void main()
{
    STORE(0, 'A');
    STORE(1, 'z');
    STORE(2, '0');
    STORE(3, ' ');
    STORE(4, '"');
    STORE(5, '~');
}
