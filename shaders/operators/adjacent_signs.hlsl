void test(int x, out int results[5])
{
    int a = x, b = 2;
    results[0] = a+++b;
    results[1] = a---b;
    results[2] = a - -b;
    results[3] = - - -a;
    results[4] = a<-b;
}
