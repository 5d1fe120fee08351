struct Edge { int from, to, cost; };

void test(int x, out int results[5])
{
    int2 pairs[] = { 1, 2, 3, 4, 5, x };
    Edge edges[] = { pairs };
    int grid[][2] = { edges };
    results[0] = sizeof(pairs) / sizeof(int2);
    results[1] = sizeof(edges) / sizeof(Edge);
    results[2] = sizeof(grid) / sizeof(grid[0]);
    results[3] = edges[1].from;
    results[4] = grid[2][1];
}
