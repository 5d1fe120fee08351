void test(T a, out T post_up, out T pre_up, out T post_down, out T pre_down, out T last)
{
    T value = a;
    post_up = value++;
    pre_up = ++value;
    post_down = value--;
    pre_down = --value;
    last = --value;
}
