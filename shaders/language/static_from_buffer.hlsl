cbuffer Frame
{
    float width;
    static const float margin = 2;
    float height;
};
static const float2 inner = float2(width, height) - margin;
static const float area = inner.x * inner.y;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() { results[0] = area; }
