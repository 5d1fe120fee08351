template<typename T> struct Rank { static const int value = 0; };
template<typename T, int N> struct Rank<vector<T, N> > { static const int value = N; };
template<typename T> struct Rank<vector<T, 2> > { static const int value = 20; };
template<> struct Rank<float2> { static const int value = 200; };
template<typename T, int N> struct Rank<T[N]> { static const int value = -N; };

template<typename A, typename B> static const bool same = false;
template<typename A> static const bool same<A, A> = true;

template<typename T> int kind(T x) { return 1; }
template<> int kind<uint>(uint x) { return 2; }
template<> int kind(bool x) { return 3; }
template<typename T> int kind(vector<T, 2> x) { return 4; }
int kind(float x) { return 5; }

void test(int x, out int ranks[5], out int sames[2], out int kinds[6])
{
    ranks[0] = Rank<int>::value;
    ranks[1] = Rank<int3>::value;
    ranks[2] = Rank<int2>::value;
    ranks[3] = Rank<float2>::value;
    ranks[4] = Rank<float[7]>::value;
    sames[0] = same<int, uint>;
    sames[1] = same<uint, dword>;
    kinds[0] = kind(x);
    kinds[1] = kind((uint)x);
    kinds[2] = kind(x > 0);
    kinds[3] = kind(x.xx);
    kinds[4] = kind((float)x);
    kinds[5] = kind<float>(x);
}
