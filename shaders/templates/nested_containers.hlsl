template<typename T, uint Length = 2> struct Array
{
    T items[Length];
    T operator[](uint i) { return items[i]; }
    uint length() { return Length; }
};
template<typename T> void exchange(inout T a, inout T b) { T kept = a; a = b; b = kept; }

int3 test(uint one)
{
    Array<Array<int, 3>> grid = { 1, 2, 3, 4, 5, 6 };
    exchange(grid.items[0], grid.items[one]);
    exchange(grid.items[0].items[0], grid.items[1].items[2]);
    return int3(grid[0][0], grid[one][2], grid.length() * 10 + grid[0].length());
}
