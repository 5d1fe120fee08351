typedef unsigned int Count;
typedef vector<Count, 2> Counts;
typedef struct { Counts seen; } Tally, Tallies[2];
typedef const float Fixed;
using Grid = matrix<int, 2, 3>;

float4 test(int x)
{
    Tallies tallies = { 1, 2, 3, x };
    Tally last = tallies[1];
    Fixed fraction = 0.5;
    Grid grid = Grid(1, 2, 3, 4, 5, 6);
    vector plain = fraction;
    return float4(last.seen.y >> 28, Count(2.5), grid[1].x, plain.w);
}
