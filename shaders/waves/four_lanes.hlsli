// Applies OPERATION to a scalar, a vector and a matrix of T in four lanes, which share a wave and
// a quad at every wave size. With DIVERGE, it is applied once more while lane 1 is inactive.

StructuredBuffer<vector<T, 4> > values;
RWStructuredBuffer<T> scalars;
RWStructuredBuffer<vector<T, 4> > vectors;
RWStructuredBuffer<vector<T, 4> > matrices;
#ifdef DIVERGE
RWStructuredBuffer<T> diverged;
#endif

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    vector<T, 4> own = values[lane];
    matrix<T, 2, 2> square = matrix<T, 2, 2>(own);
    scalars[lane] = OPERATION(own.x);
    vectors[lane] = OPERATION(own);
    matrices[lane] = vector<T, 4>(OPERATION(square));
#ifdef DIVERGE
    if (lane != 1) {
        diverged[lane] = OPERATION(own.x);
    }
#endif
}
