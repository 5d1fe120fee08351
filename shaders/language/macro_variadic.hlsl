#define FOURTH(a, b, c, d, ...) d
#define COUNT(...) FOURTH(__VA_ARGS__, 3, 2, 1, 0)
#define CALL(function, ...) function(__VA_ARGS__)

int4 test(int x) { return CALL(int4, COUNT(x), COUNT(x, (x, x)), COUNT(x, x, x), CALL(max, x, 2)); }
