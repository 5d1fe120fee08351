void fill(out float2 pair, inout int scalar) {
    pair = float2(1.5, -2.5);
    scalar *= 2;
}

void test(uint index, out int4 vector_result, out float2x2 matrix_result, out uint steps) {
    vector_result = 9;
    matrix_result = 3.75;
    steps = index;
    fill(vector_result.wy, matrix_result[steps++][1]);
    fill(matrix_result._m00_m10, vector_result.x);
}
