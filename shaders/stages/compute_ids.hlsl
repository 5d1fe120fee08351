RWStructuredBuffer<uint4> results;

struct Ids {
    uint3 group : SV_GroupID;
    int2 local : sv_groupthreadid;
};

[numthreads(2, 2, 1)]
void main(Ids ids, uint2 global : SV_DispatchThreadID, uint index : SV_GroupIndex,
          uint column : SV_DispatchThreadID) {
    results[global.y * 4 + column] = uint4(ids.group.x, ids.local, index);
}
