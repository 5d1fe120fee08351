struct Counter { int value; int next() { return ++value; } };
struct Bank { Counter counters[2]; int draw(uint i) { return counters[i].next(); } };
int draw_from_copy(Bank bank) { return bank.draw(1); }
int draw_in_place(inout Bank bank) { return bank.draw(1); }

int4 test(uint one)
{
    Bank banks[2] = { 10, 20, 30, 40 };
    int4 drawn;
    drawn.x = banks[one].draw(one);
    drawn.y = draw_from_copy(banks[1]);
    drawn.z = draw_in_place(banks[one]);
    drawn.w = banks[1].counters[1].value + banks[0].counters[1].value;
    return drawn;
}
