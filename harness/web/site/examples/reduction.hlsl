// The bounds of a cloud of points.
// Each wave reduces its own, and one lane takes them to memory.
template <typename T>
struct Bounds
{
    T least, greatest;

    static Bounds acrossWave(T value)
    {
        Bounds bounds = { WaveActiveMin(value), WaveActiveMax(value) };
        return bounds;
    }
};

StructuredBuffer<int3> points;
RWStructuredBuffer<int> box;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    Bounds<int3> bounds = Bounds<int3>::acrossWave(points[id]);
    if (!WaveIsFirstLane())
        return;
    for (int axis = 0; axis < 3; ++axis)
    {
        InterlockedMin(box[axis], bounds.least[axis]);
        InterlockedMax(box[3 + axis], bounds.greatest[axis]);
    }
}
