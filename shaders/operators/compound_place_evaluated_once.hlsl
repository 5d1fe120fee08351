static int cursor;
int advance() { return cursor++; }

void test(int x, out int cells[4], out int steps)
{
    int2 rows[4] = { x, x, x, x, x, x, x, x };
    cursor = 0;
    rows[advance()].x += 5;
    rows[advance()].yx *= int2(1, 3);
    rows[advance()][0]++;
    --rows[advance()];
    for (int i = 0; i < 4; i++) cells[i] = rows[i].x;
    steps = cursor;
}
