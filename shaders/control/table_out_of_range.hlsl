static const int2 table[3] = { 1, 2, 3, 4, 5, 6 };

int2 test(int index) { return table[index + 0 * table[0].x]; }
