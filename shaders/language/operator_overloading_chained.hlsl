struct Money
{
    int cents;
    Money operator-(Money other) { return (Money)(cents - other.cents); }
    Money operator*(int times) { return (Money)(cents * times); }
    Money operator*(float share) { return (Money)(cents * share + 1); }
    int operator/(Money other) { return cents / other.cents; }
    int operator<<(int digits) { return cents * 10 + digits; }
    bool operator==(Money other) { return cents / 100 == other.cents / 100; }
};

void test(int cents, out int results[5])
{
    Money large = { cents }, small = { 10 };
    results[0] = (large - small - small * 3).cents;
    results[1] = (large * 0.5f).cents;
    results[2] = large / small;
    results[3] = small << 2 + 1;
    results[4] = large == large - small;
}
