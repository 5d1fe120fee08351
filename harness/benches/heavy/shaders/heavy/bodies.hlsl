// Sums the pull of every body on every other, a tile at a time through group-shared memory.

#define GROUP 64

struct Body {
    float3 position;
    float mass;
    float3 velocity;
    uint neighbours;
};

RWStructuredBuffer<Body> bodies;
groupshared float4 tile[GROUP];

float random(inout uint state) {
    state = state * 747796405 + 2891336453;
    uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
    return ((word >> 22) ^ word) / 4294967296.0;
}

Body create(uint index) {
    Body body = (Body)0;
    for (uint axis = 0; axis < 3; axis++) body.position[axis] = random(index);
    body.mass = 1 + random(index);
    return body;
}

void attract(inout Body body, float4 other) {
    float3 offset = other.xyz - body.position;
    float square = dot(offset, offset) + 0.01;
    body.velocity += offset * other.w * rsqrt(square * square * square);
    if (square < 4) body.neighbours++;
}

[numthreads(GROUP, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    uint count, stride;
    bodies.GetDimensions(count, stride);
    Body body = create(id);
    for (uint first = 0; first < count; first += GROUP) {
        Body other = create(first + lane);
        tile[lane] = float4(other.position, other.mass);
        GroupMemoryBarrierWithGroupSync();
        for (uint i = 0; i < GROUP; i++) attract(body, tile[i]);
        GroupMemoryBarrierWithGroupSync();
    }
    bodies[id] = body;
}
