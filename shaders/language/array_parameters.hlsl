int total(int values[]);
int forwarded(int values[]) { return total(values); }
int total(int values[])
{
    int sum = 0;
    for (uint i = 0; i < sizeof(values) / 4; i++) sum += values[i];
    return sum;
}
int corner(int grid[2][2]) { return grid[1][0]; }

void test(int x, out int results[3])
{
    int two[2] = { x, 1 };
    int four[4] = { x, 10, 20, 30 };
    results[0] = total(two);
    results[1] = forwarded(four);
    results[2] = corner(four);
}
