uint test(int x) {
    uint sum = 0;
    switch (x) {
    case -1: sum += 1;
    default: sum += 10;
    case 5:
    case 6:
        sum += 100;
        if (x == 6) break;
    case 7: sum += 1000; break;
    case 8: sum += 10000;
    }
    return sum;
}
