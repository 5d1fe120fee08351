struct Element { half a; half3 b; half c; };
RWStructuredBuffer<Element> elements;
cbuffer Data { half first; half list[2]; half tail; };

[numthreads(3, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    elements[id].a = list[id % 2];
    elements[id].b[id] = tail;
}
