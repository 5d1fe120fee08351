struct Empty {};
struct Derived : Empty { int a; Empty nothing; int b; };
RWStructuredBuffer<Derived> results;

[numthreads(1, 1, 1)]
void main() {
    Derived copy = results[0];
    copy.b += copy.a;
    results[1] = copy;
}
