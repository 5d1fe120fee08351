namespace boxes
{
    template<typename T, int Scale = 2> struct Box
    {
        typedef T Element;
        static const T bias;
        T value;
        T scaled();
        template<typename U> U as();
        static Box make(T value) { Box box; box.value = value; return box; }
        // Never called, so never checked.
        void broken() { value.missing(); }
    };

    template<typename T, int Scale> const T Box<T, Scale>::bias = 100;
    template<typename V, int S> V Box<V, S>::scaled() { return value * S + bias; }
    template<typename T, int Scale> template<typename U> U Box<T, Scale>::as() { return (U)value; }

    template<typename T, int Scale> T open(Box<T, Scale> box) { return box.value + Scale; }
}

struct Plain { template<typename T> T negated(T x); };
template<typename T> T Plain::negated(T x) { return -x; }

template<typename T> T later(T x);
float early(float x) { return later(x); }
template<typename T> T later(T x) { return x + 1; }

template<typename T> struct Derived : boxes::Box<T, 3> { T more() { return this.scaled() + 1; } };

void test(float x, out float results[6])
{
    boxes::Box<float> box = boxes::Box<float>::make(x);
    Plain plain;
    Derived<int> derived;
    derived.value = (boxes::Box<int>::Element)x;
    results[0] = box.scaled();
    results[1] = box.as<int>();
    results[2] = open(box);
    results[3] = plain.negated(x);
    results[4] = early(x);
    results[5] = derived.more();
}
