struct Range { int low; float high; };
struct Registry
{
    static const uint capacity = 3;
    static Range limits;
    static int issued;
    int slots[capacity];
    static int issue() { return limits.low + issued++; }
};
Range Registry::limits = { 100, 7.5 };
int Registry::issued = 0;

float4 test(int skipped)
{
    Registry one, other;
    one.issued += skipped;
    int first = other.issue();
    return float4(first, Registry::issue(), Registry::limits.high, sizeof(Registry));
}
