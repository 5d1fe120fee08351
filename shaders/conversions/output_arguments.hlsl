void measure(out float2 size) { size = float2(3.75, -1.5); }
void halve(inout int value) { value /= 2; }
void count(out int total) { total = 6; }

void test(float x, out int2 narrowed, out float round_trip, out bool truth)
{
    measure(narrowed);
    round_trip = x;
    halve(round_trip);
    count(truth);
}
