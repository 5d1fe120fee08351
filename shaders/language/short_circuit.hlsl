static uint visited;
bool visit(uint mark, bool result) { visited |= mark; return result; }

uint2 test(bool flag)
{
    visited = 0;
    bool both = flag && visit(1, true);
    bool either = flag || visit(2, false);
    uint chosen = flag ? visit(4, true) : visit(8, false);
    return uint2(visited, both + either + chosen);
}
