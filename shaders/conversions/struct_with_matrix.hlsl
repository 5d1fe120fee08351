struct Placed { int id; row_major float2x2 rows; column_major float2x2 columns; };

void test(float cells[9], out float2 picked, out float flattened[9])
{
    Placed placed = (Placed)cells;
    picked = float2(placed.rows[0][1], placed.columns[0][1]);
    flattened = (float[9])placed;
}
