int pick(uint value) { return 1; }
int pick(min16int value) { return 2; }

int test(int value) { return pick(value); }
