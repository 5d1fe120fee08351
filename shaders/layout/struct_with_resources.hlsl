struct Maps { Texture2D normals; };
struct Surface { float gloss; Texture2D color; float tint; Maps maps; float bump; Texture2D extra[2]; float haze; };

float before;
Surface surface;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main()
{
    results[0] = before;
    results[1] = surface.gloss;
    results[2] = surface.tint;
    results[3] = surface.bump;
    results[4] = surface.haze;
}
