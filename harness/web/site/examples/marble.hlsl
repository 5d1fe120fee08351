// Constants called time, resolution and mouse are filled in for you.
cbuffer Frame
{
    float time;
    float2 resolution;
};

static const float3 sun = normalize(float3(-0.6, 0.7, -0.4));

// The distance along a ray to the unit sphere, or less than zero.
float sphere(float3 origin, float3 ray)
{
    float b = dot(origin, ray);
    float h = b * b - dot(origin, origin) + 1;
    return h < 0 ? -1 : -b - sqrt(h);
}

float3 world(float3 origin, float3 ray)
{
    float height = sqrt(saturate(2 * ray.y));
    float3 sky = lerp(float3(0.95, 0.5, 0.3), float3(0.04, 0.1, 0.4), height);
    sky += 4 * pow(saturate(dot(ray, sun)), 120);
    if (ray.y >= 0)
        return sky;
    float distance = (origin.y + 1) / -ray.y;
    float3 spot = origin + distance * ray;
    float2 wave = sin(2.5 * spot.xz + time);
    float tile = smoothstep(-0.02, 0.02, wave.x * wave.y / distance * 3);
    float shade = sphere(spot, sun) > 0 ? 0.3 : 1;
    float clarity = exp(-0.006 * distance * distance);
    return lerp(sky, lerp(0.03, 0.35, tile) * shade, clarity);
}

float4 main(float4 position : SV_Position) : SV_Target
{
    float2 view = (2 * position.xy - resolution) / resolution.y;
    float3 origin = float3(0, 0.2, -4);
    float3 ray = normalize(float3(view.x, -view.y - 0.15, 2.6));
    float3 colour = world(origin, ray);
    float hit = sphere(origin, ray);
    if (hit > 0)
    {
        float3 normal = origin + hit * ray;
        float rim = 1 + dot(normal, ray);
        float phase = 5 * rim + 3 * normal.y + time;
        float3 film = 0.6 + 0.4 * cos(phase + float3(0, 2, 4));
        colour = film * (0.15 + world(normal * 1.001, reflect(ray, normal)));
    }
    return float4(sqrt(colour), 1);
}
