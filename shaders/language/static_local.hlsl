int running_total(int amount)
{
    static int total = 1000 * amount;
    static int calls;
    total += amount;
    return total * 10 + ++calls;
}

void test(int x, out int results[3])
{
    for (int i = 0; i < 3; i++) results[i] = running_total(x + i);
}
