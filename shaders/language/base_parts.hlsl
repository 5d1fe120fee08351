interface Counted { void bump(); };
struct A { int a; int get() { return a; } void bump() { a++; } };
struct B : A { int b; int other() { return b; } };
struct C : B, Counted { int c; int get() { return A::get() * 100 + other() * 10 + c; } };

void clear(out B part) { part = (B)0; }
int take(A part) { return part.a; }

void test(int x, out int results[4])
{
    C whole = { x, 2, 3 };
    whole.A::bump();
    results[0] = whole.get();
    results[1] = whole.A::get();
    clear(whole);
    ((A)whole).a = 7;
    results[2] = whole.get();
    results[3] = take(whole);
}
