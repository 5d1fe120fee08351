struct Node { float2 at; int children[2]; };
StructuredBuffer<Node> nodes;

void test(int index, out float2 at, out int child, out uint2 dimensions)
{
    at = nodes.Load(index).at;
    child = nodes[nodes[index].children[index]].children[0];
    nodes.GetDimensions(dimensions.x, dimensions.y);
}
