struct Light { int kind; float2 at; bool on; };

void test(float3 v, out float results[8])
{
    Light lights[2] = { { v }, { 1, 2 }, v.zy, { { 0 } }, };
    results = (float[8])lights;
}
