template<typename T> T declared();
struct Splitter { static uint3 split(uint whole, out uint rest); };

template<typename T, typename = uint3> struct Splits { static const uint value = 0; };
template<typename T> struct Splits<T, __decltype(T::split(1, declared<uint>()))> { static const uint value = 1; };

uint2 test(uint x) { return x + uint2(Splits<Splitter>::value, Splits<float>::value); }
