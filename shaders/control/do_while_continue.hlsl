uint test(uint limit) {
    uint i = 0, sum = 0;
    do {
        if (i & 1) continue;
        sum += i + 1;
    } while (++i < limit);
    do {
        if (sum > 3) continue;
        sum += 100;
    } while (false);
    return sum;
}
