uint test(uint count) {
    uint sum = 0;
    for (uint i = 0; i < count; i++) {
        switch (i % 3) {
        case 0: continue;
        case 1: sum += 1; break;
        default: sum += 10;
        }
        sum += 100;
    }
    return sum;
}
