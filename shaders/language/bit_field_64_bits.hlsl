struct Key { uint64_t depth : 24; uint64_t material : 20; int64_t bias : 20; };

void test(uint64_t x, out uint64_t material, out int64_t bias, out uint size)
{
    Key key = { 0xffffff, x, -3 };
    key.material += 1;
    material = key.material;
    bias = key.bias;
    size = sizeof(Key);
}
