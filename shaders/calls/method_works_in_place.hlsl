struct Counter {
    uint count;
    void step() { count += 1; }
    uint twice() { step(); step(); return count; }
};
struct Pair { Counter counters[2]; };

RWStructuredBuffer<Counter> stored;

[numthreads(1, 1, 1)]
void main() {
    Pair pair = { 10, 20 };
    uint last = pair.counters[stored[0].count].twice();
    stored[1].twice();
    stored[2].count = last + 100 * pair.counters[1].count + 10000 * pair.counters[0].count;
}
