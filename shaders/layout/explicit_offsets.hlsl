cbuffer Packed {
    float last : packoffset(c3.w);
    float2 middle : packoffset(c1.y);
    float list[2] : packoffset(c2);
    float tail : packoffset(c3.y);
};
float unplaced;
float2 placed : register(c2);
struct Element { float a; [[vk::offset(12)]] float b; float c; };
StructuredBuffer<Element> elements;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
    float values[] = {
        last, middle.y, list[zero + 1], tail, unplaced, placed.y, elements[1].b, elements[1].c
    };
    for (int k = 0; k < 8; k++)
        results[k] = values[k];
}
