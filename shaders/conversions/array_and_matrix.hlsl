void test(float cells[6], out float3 second_row, out float2 pairs[3], out int grid_corner)
{
    float2x3 m = (float2x3)cells;
    int grid[3][2] = (int[3][2])m;
    second_row = m[1];
    pairs = (float2[3])m;
    grid_corner = grid[2][0];
}
