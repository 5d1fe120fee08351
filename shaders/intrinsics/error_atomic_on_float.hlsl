groupshared float shared_value;

[numthreads(1, 1, 1)]
void main() { InterlockedOr(shared_value, 1); }
