struct Body { int mass; int weight() { return mass * 10; } int load() { return weight(); } };
struct Vehicle : Body { int wheels; int weight() { return Body::weight() + wheels; } };
struct Lorry : Vehicle { int cargo; void unload() { mass -= cargo; cargo = 0; } };

void test(int mass, out int results[4])
{
    Lorry lorry = { mass, 6, 2 };
    lorry.unload();
    Body body = (Body)lorry;
    results[0] = body.mass;
    results[1] = lorry.weight();
    results[2] = lorry.load();
    results[3] = ((int3)lorry).y;
}
