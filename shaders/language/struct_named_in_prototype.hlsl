int area(struct Box box);

struct Box { int width, height; };

int area(struct Box box) { return box.width * box.height; }

int test(int width, int height) {
    struct Box box = { width, height };
    struct RayDesc ray = (RayDesc)1;
    return area(box) + ray.TMin;
}
