struct Element { ORDER matrix<T, 2, 3> m; };
RWStructuredBuffer<Element> results;

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
    results[0].m = matrix<T, 2, 3>(1, 2, 3, 4, 5, 6);
    results[1].m = results[0].m;
    results[1].m[zero + 1] = vector<T, 3>(7, 8, 9);
    results[1].m[zero][zero + 2] = 10;
}
