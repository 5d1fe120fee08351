uint next(uint i) {
    if (i < 2) return i + 1;
    return 2 * i;
}

bool below(uint i, uint limit) {
    for (uint k = 0; k < limit; k++) {
        if (k == i) return true;
    }
    return false;
}

uint test(uint limit) {
    uint sum = 0;
    for (uint i = 0; below(i, limit); i = next(i)) {
        if (i == 4) continue;
        sum += i;
    }
    return sum;
}
