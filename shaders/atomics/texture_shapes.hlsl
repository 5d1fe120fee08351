RWTexture2DArray<int> layers;
RWTexture3D<int> volume;

[numthreads(8, 1, 1)]
void main(int thread : SV_GroupIndex) {
    InterlockedMin(layers[uint3(0, 0, thread % 2)], -thread);
    InterlockedAdd(volume[uint3(0, 0, thread / 4)], thread);
}
