struct Cell { uint low : 3; int middle : 5; uint high : 24; };

void test(int x, out int results[5])
{
    Cell cell = { 7, 0, 0xabcdef };
    cell.middle = x;
    results[0] = cell.middle;
    results[1] = cell.low += 2;
    cell.middle--;
    results[2] = cell.middle;
    results[3] = cell.low;
    results[4] = cell.high;
}
