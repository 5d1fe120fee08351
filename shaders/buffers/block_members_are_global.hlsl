cbuffer First { int4 scales[2]; }
tbuffer Second { int4 biases[2]; };
cbuffer Unused { int never_read; };
int loose;

int test(uint row, uint column) { return scales[row][column] * loose + biases[column][row]; }
