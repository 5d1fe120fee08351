static uint shared_value;

uint overwrite(inout uint x) {
    x = 1;
    shared_value += 10;
    return shared_value;
}

uint both(inout uint first, inout uint second) {
    first += 1;
    return second;
}

void test(uint start, out uint results[3]) {
    shared_value = start;
    results[0] = overwrite(shared_value);
    results[1] = shared_value;
    uint local = start;
    results[2] = both(local, local);
}
