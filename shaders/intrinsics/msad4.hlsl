uint4 test(uint reference, uint2 source, uint4 sums) { return msad4(reference, source, sums); }
