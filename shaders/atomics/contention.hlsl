RWStructuredBuffer<uint> totals;
RWStructuredBuffer<uint> tickets;

[numthreads(64, 1, 1)]
void main(uint thread : SV_DispatchThreadID) {
    uint ticket;
    InterlockedAdd(totals[0], 1, ticket);
    InterlockedAdd(tickets[ticket], 1);
    InterlockedMax(totals[1], thread);
    InterlockedOr(totals[2], 1u << thread % 32);
    InterlockedXor(totals[3], thread + 1);
}
