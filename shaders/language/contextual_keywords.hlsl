struct Vertex { int sample; int point; int vertices; };

int test(int x)
{
    Vertex indices = { x, 20, 300 };
    int payload = indices.sample + indices.point, sample = indices.vertices;
    return payload + sample;
}
