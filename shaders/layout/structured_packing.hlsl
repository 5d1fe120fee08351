struct Inner { float3 a; };
struct Element {
    float a;
    float3 b;
    float2 c;
    float3 d;
    Inner e;
    float f[2];
    float3x2 m;
    float g;
};
StructuredBuffer<Element> elements;
RWStructuredBuffer<float> results;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Element element = elements[id];
    uint count, stride;
    elements.GetDimensions(count, stride);
    float values[] = {
        element.a, element.b.x, element.c.x, element.d.x, element.e.a.z, element.f[1],
        element.m[2][1], element.g, count, stride
    };
    for (int k = 0; k < 10; k++)
        results[id * 10 + k] = values[k];
}
