RWStructuredBuffer<T> results;

void test()
{
    T codes[] = {
        '\a', '\b', '\t', '\n', '\v', '\f', '\r', '\\', '\'', '\"', '\?',
        '\0', '\7', '\101', '\x41', '\x7f',
    };
    for (uint i = 0; i < 16; i++)
        results[i] = codes[i];
}
