#define ARM(n) if (x == (n)) { if (stop) break; sum += (n); } else
#define ARMS(n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4) ARM(n + 5) ARM(n + 6) ARM(n + 7)

uint test(uint x, bool stop) {
    uint sum = 0;
    for (uint i = 0; i < 2; i++) {
        ARMS(0) ARMS(8) ARMS(16) ARMS(24) ARMS(32) continue;
        sum += 100;
    }
    return sum;
}
