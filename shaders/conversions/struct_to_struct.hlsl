struct Source { float2 at; int id; float weight; };
struct Target { int column; float rest[2]; bool weighted; };
struct Prefix { float x; };

float4 test(float4 v, out float prefix)
{
    Source source = (Source)v;
    Target target = (Target)source;
    prefix = ((Prefix)source).x;
    return (float4)target;
}
