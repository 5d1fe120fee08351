template<int Step> int advance()
{
    static int position = 0;
    return position += Step;
}

int3 test(int turns)
{
    for (int i = 0; i < turns; i++) advance<2>();
    int tens = advance<10>();
    return int3(advance<1 + 1>(), tens, advance<(20 >> 1)>());
}
