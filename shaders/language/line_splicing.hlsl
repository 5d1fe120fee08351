static const int start = __LINE__;
#define TOTAL 1 + \
    2
static const int spl\
iced = TOTAL; // The next line continues this comment. \
static const int spliced = 100;
static const int later = /* A comment
can span lines. */ __LINE__;
#line 500
static const int moved = __LINE__;

int3 test(int x) { return x * int3(spliced, later - start, moved); }
