void test(T m, uint row, uint column, out int3 whole_row, out int element, out T written)
{
    whole_row = m[row];
    element = (m + m)[row][column];
    written = m;
    written[row][column] = 0;
    written[1 - row].zx = 9;
}
