struct Element { float a; float2 b; float3 c; float d[2]; };
RWStructuredBuffer<Element> results;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Element element = { 1, 2, 3, 4, 5, 6, 7, 8 };
    element.a += id * 10;
    results[id] = element;
    results[id].c[id + 1] = 9;
}
