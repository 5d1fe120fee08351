cbuffer Data {
    T zero;
    ORDER matrix<T, ROWS, COLUMNS> m;
};
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    matrix<T, ROWS, COLUMNS> copy = m;
    int row = ROWS - 1 + int(zero), column = COLUMNS - 1 + int(zero), next = 0;
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++)
            results[next++] = int(copy[r][c]);
    vector<T, COLUMNS> last = m[row];
    for (int k = 0; k < COLUMNS; k++)
        results[next++] = int(last[k]);
    results[next] = int(m[row][column]);
}
