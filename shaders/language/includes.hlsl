#define HEADER "includes_once.hlsli"
#include HEADER
#include "includes_once.hlsli"

#define ENTRY(name, cost) static const int name = cost;
#include "includes_table.hlsli"
#undef ENTRY

#define ENTRY(name, cost) + name
static const int total = 0
#include "includes_table.hlsli"
    ;

int test(int x) { return tripled(x) + total; }
