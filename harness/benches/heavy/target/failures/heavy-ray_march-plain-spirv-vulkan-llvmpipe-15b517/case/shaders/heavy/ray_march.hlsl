// Marches rays through a field of shapes, with soft shadows and ambient occlusion.

cbuffer Scene {
    float3 eye;
    float blend;
    float3 sun;
    uint steps;
};

struct Hit {
    float distance;
    float3 albedo;
};

float rounded_box(float3 p, float3 size) {
    float3 q = abs(p) - size;
    return length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0) - 0.05;
}

void join(inout Hit hit, float distance, float3 albedo) {
    float weight = saturate(0.5 + 0.5 * (distance - hit.distance) / blend);
    hit.distance = lerp(distance, hit.distance, weight) - blend * weight * (1 - weight);
    hit.albedo = lerp(albedo, hit.albedo, weight);
}

Hit field(float3 p) {
    Hit hit = { p.y + 1, 0.8, 0.8, 0.7 };
    float2 cell = floor(p.xz / 3);
    p.xz -= 3 * cell + 1.5;
    float s, c;
    sincos(dot(cell, float2(1.7, 0.9)), s, c);
    p.xz = mul(float2x2(c, -s, s, c), p.xz);
    join(hit, rounded_box(p, float3(0.6, 0.4, 0.3)), float3(0.9, 0.3, 0.2));
    join(hit, length(p - float3(0, 0.7, 0)) - 0.4, float3(0.2, 0.4, 0.9));
    return hit;
}

float3 normal_at(float3 p) {
    const float2 e = float2(1, -1) * 0.001;
    return normalize(e.xyy * field(p + e.xyy).distance + e.yyx * field(p + e.yyx).distance +
                     e.yxy * field(p + e.yxy).distance + e.xxx * field(p + e.xxx).distance);
}

float shadow(float3 p) {
    float light = 1, t = 0.05;
    for (uint i = 0; i < steps / 2; i++) {
        float distance = field(p + t * sun).distance;
        if (distance < 0.001) return 0;
        light = min(light, 8 * distance / t);
        t += clamp(distance, 0.02, 0.3);
    }
    return light;
}

float4 pixel_main(float2 uv : TEXCOORD0) : SV_Target {
    float3 ray = normalize(float3(uv.x - 0.5, 0.1 - uv.y, 1));
    float3 p = eye;
    Hit hit = field(p);
    for (uint i = 0; i < steps && hit.distance > 0.001; i++) {
        p += ray * min(hit.distance, 2);
        hit = field(p);
    }
    float3 normal = normal_at(p);
    float occlusion = 1;
    for (uint k = 1; k <= 5; k++) {
        occlusion -= (0.1 * k - field(p + 0.1 * k * normal).distance) / k;
    }
    float3 color = hit.albedo * (saturate(dot(normal, sun)) * shadow(p) + 0.2 * occlusion);
    return float4(pow(saturate(color), 1 / 2.2), 1);
}
