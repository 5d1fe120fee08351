struct Reading { float whole; float truth; };

void test(float x, out float2 listed, out float2 constructed, out float2 members)
{
    float2 pair = { (int)x, (bool)x };
    Reading reading = { int(x), x != 0 };
    listed = pair;
    constructed = float2((int2)x.xx);
    members = float2(reading.whole, reading.truth);
}
