typedef int Pair[2];

void test(uint i, uint j, out int results[3])
{
    int cube[2][3][2] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 };
    Pair pairs[3] = cube[i];
    results[0] = cube[i][j][0];
    results[1] = pairs[j][1];
    cube[1 - i][j] = pairs[0];
    results[2] = cube[0][2][1];
}
