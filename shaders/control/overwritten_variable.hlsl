// Only the first loop's stores to `value` are never read.
uint test(uint count, uint choice)
{
    uint value = 1, sum = 0;
    for (uint i = 0; i < count; i++) value *= 3;
    value = 5;
    if (choice & 1) value = 7;
    for (uint j = 0; j < count; j++) {
        sum += value;
        if (choice & 2) {
            value = 10;
            if (j == 1) value++;
            continue;
        }
        value = 100;
        if (j == 2) break;
        value = 1000;
    }
    return sum * 10000 + value;
}
