typedef int Row[3];
Row doubled(Row row)
{
    for (int i = 0; i < 3; i++) row[i] *= 2;
    return row;
}

void test(int x, out int results[4])
{
    Row original = { x, 2, 3 };
    Row copy = original;
    copy[0] = 100;
    Row grid[2] = { doubled(original), copy };
    results[0] = original[0];
    results[1] = grid[0][0];
    results[2] = grid[1][0];
    results[3] = doubled(copy)[x - 3];
}
