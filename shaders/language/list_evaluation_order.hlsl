static int ticket;
int2 take_two() { ticket += 2; return int2(ticket - 1, ticket); }

void test(int start, out int results[6])
{
    ticket = start;
    int drawn[6] = { ++ticket, take_two(), take_two().yx, ticket };
    results = drawn;
}
