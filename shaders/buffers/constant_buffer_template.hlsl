struct Light
{
    float4 colour;
    int4 steps[2];
    float brightness() { return colour.r + colour.a; }
};
KIND<Light> key;
KIND<Light> fill;

int step_of(Light light, uint i) { return light.steps[i].y; }

float3 test(uint i)
{
    Light copy = fill;
    copy.colour.a = 100;
    return float3(key.brightness(), copy.brightness(), step_of(key, i) + fill.steps[i][i]);
}
