Texture2D<float> images[2];
RWTexture2D<float> outputs[2];

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) { outputs[1 - group][uint2(0, 0)] = images[group].Load(0); }
