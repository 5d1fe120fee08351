enum Step { Back = -2, Stay = 0, Leap = 5 };
enum class Mask : uint { Top = 0x80000000 };

void test(float x, out float results[5])
{
    Step step = (Step)(int)x;
    results[0] = Leap * x;
    results[1] = step;
    results[2] = (float)Mask::Top;
    results[3] = (bool)step + (bool)Stay;
    results[4] = float2(Back, Leap).x;
}
