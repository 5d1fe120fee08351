cbuffer Data { float a; double b; float c[1]; double d; double3 e; };
struct Element { float a; double2 b; };
RWStructuredBuffer<Element> results;

[numthreads(1, 1, 1)]
void main() {
    results[0].b = double2(b, d);
    results[1].b = e.xz;
}
