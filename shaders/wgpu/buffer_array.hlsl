StructuredBuffer<int> tables[3];
RWStructuredBuffer<int> outputs[2];

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) { outputs[group][0] = tables[group + 1][1] + tables[0][0]; }
