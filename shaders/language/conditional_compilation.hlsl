#define LEVEL 2
#define EMPTY

#if defined(EMPTY) && !defined MISSING && MISSING == 0
static const int first = 1;
#endif

#if LEVEL > 2
#error This group is skipped, and so isn't parsed.
#  if 1
#  else
#  endif
#elif LEVEL * 2 == 4 || 1 / 0
static const int second = 2;
#else
static const int second = -2;
#endif

#undef LEVEL
#if -1 > 0u && (1 << 40) > 0 && !LEVEL
static const int third = 3;
#endif

int3 test(int x) { return x * int3(first, second, third); }
