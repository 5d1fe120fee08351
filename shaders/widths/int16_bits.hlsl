T test(T x, out R count, out R lowest, out R highest) {
    count = countbits(x);
    lowest = firstbitlow(x);
    highest = firstbithigh(x);
    return reversebits(x);
}
