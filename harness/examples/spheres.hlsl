// Ray-traces three mirrored spheres over a chequered floor.

cbuffer Frame
{
    float2 size;
};

float4 vertex_main(uint id : SV_VertexID) : SV_Position
{
    return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
}

struct Ray
{
    float3 origin;
    float3 direction;

    float3 at(float distance) { return origin + distance * direction; }
};

struct Sphere
{
    float3 center;
    float radius;
    float3 color;

    // How far along the ray it is met, or a negative number.
    float meet(Ray ray)
    {
        float3 offset = center - ray.origin;
        float along = dot(offset, ray.direction);
        float inside = along * along - dot(offset, offset) + radius * radius;
        return inside < 0 ? -1 : along - sqrt(inside);
    }
};

struct Hit
{
    float distance;
    float3 normal;
    float3 color;
};

static const float FAR = 1e4;
static const float3 SUN = normalize(float3(-0.6, 0.8, -0.4));
static const Sphere SPHERES[] = {
    { float3(0, 1, 0), 1.0, float3(0.9, 0.25, 0.1) },
    { float3(-1.8, 0.6, -0.6), 0.6, float3(0.1, 0.45, 0.8) },
    { float3(1.6, 0.45, -1), 0.45, float3(0.9, 0.7, 0.15) },
};

Hit trace(Ray ray)
{
    Hit hit = { FAR, float3(0, 1, 0), float3(0, 0, 0) };
    if (ray.direction.y < 0)
    {
        hit.distance = -ray.origin.y / ray.direction.y;
        int2 square = floor(ray.at(hit.distance).xz);
        hit.color = (square.x + square.y) & 1 ? 0.75 : 0.3;
    }
    for (int i = 0; i < 3; i++)
    {
        Sphere sphere = SPHERES[i];
        float distance = sphere.meet(ray);
        if (distance > 0 && distance < hit.distance)
        {
            hit.distance = distance;
            hit.normal = (ray.at(distance) - sphere.center) / sphere.radius;
            hit.color = sphere.color;
        }
    }
    return hit;
}

float3 shade(Ray ray)
{
    float3 total = 0;
    float weight = 1;
    for (int bounce = 0; bounce < 3; bounce++)
    {
        Hit hit = trace(ray);
        float3 sky = lerp(float3(0.8, 0.85, 0.9), float3(0.2, 0.4, 0.8), saturate(ray.direction.y * 2));
        float clear = exp(-0.002 * hit.distance * hit.distance);
        Ray to_sun = { ray.at(hit.distance) + hit.normal * 0.001, SUN };
        float light = trace(to_sun).distance < FAR ? 0 : saturate(dot(hit.normal, SUN));
        total += weight * lerp(sky, 0.75 * hit.color * (0.2 + light), clear);
        weight *= 0.25 * clear;
        ray.origin = to_sun.origin;
        ray.direction = reflect(ray.direction, hit.normal);
    }
    return total;
}

float4 pixel_main(float4 position : SV_Position) : SV_Target
{
    float3 color = 0;
    for (uint i = 0; i < 4; i++)
    {
        float2 film = (position.xy + float2(i & 1, i >> 1) * 0.5 - 0.25 - size / 2) / size.y;
        Ray ray = { float3(0, 1.6, -5.5), normalize(float3(film.x, -film.y - 0.17, 1.3)) };
        color += shade(ray) / 4;
    }
    return float4(color, 1);
}
