template<bool Condition, typename T = void> struct enable_if {};
template<typename T> struct enable_if<true, T> { using type = T; };
template<bool Condition, typename T = void> using enable_if_t = typename enable_if<Condition, T>::type;

template<typename T> struct is_float { static const bool value = false; };
template<> struct is_float<float> { static const bool value = true; };

template<typename T> typename enable_if<is_float<T>::value, T>::type half_of(T x) { return x * 0.5; }
template<typename T> enable_if_t<!is_float<T>::value, T> half_of(T x) { return x >> 1; }

template<typename T, typename = void> struct Size { static const int value = 1; };
template<typename T> struct Size<T, enable_if_t<(sizeof(T) > 4)> > { static const int value = 2; };

void test(int x, out float results[4])
{
    results[0] = half_of(x);
    results[1] = half_of((float)x);
    results[2] = Size<int>::value;
    results[3] = Size<int2>::value;
}
