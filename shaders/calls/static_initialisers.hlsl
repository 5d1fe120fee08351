RWStructuredBuffer<uint> io;
static uint calls;

uint count() { return ++calls; }

static uint unused = count();
static uint first = io[0] + count();
static const uint second = 2 * first;

[numthreads(1, 1, 1)]
void main() {
    io[1] = second;
    io[2] = calls;
}
