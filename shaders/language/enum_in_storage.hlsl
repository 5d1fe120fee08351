enum class Material : uint { Stone, Glass = 4, Water };
struct Surface { Material material; float roughness; };
RWStructuredBuffer<Surface> surfaces;

Material melted(Material material) { return material == Material::Glass ? Material::Water : material; }

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) { surfaces[id].material = melted(surfaces[id].material); }
