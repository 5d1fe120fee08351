float bias;

[numthreads(1, 1, 1)]
void main(uniform float2 scale, uniform RWStructuredBuffer<float> results) {
    scale.y += 1;
    results[0] = scale.x * scale.y + bias;
}
