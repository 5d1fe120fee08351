float test(float large, float small)
{
    precise float sum = large + small;
    precise float rest = sum - large;
    return rest;
}
