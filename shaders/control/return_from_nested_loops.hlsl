uint find(uint product) {
    for (uint a = 2; a < 6; a++) {
        for (uint b = a; b < 6; b++) {
            if (a * b == product) return 10 * a + b;
        }
    }
    return 0;
}

uint test(uint product) { return find(product) + 100; }
