void test(bool yes, bool no, out int results[8])
{
    results[0] = yes + yes;
    results[1] = no - yes;
    results[2] = yes * 5;
    results[3] = yes << 3;
    results[4] = yes & no;
    results[5] = yes | no;
    results[6] = yes ^ yes;
    results[7] = (bool2(yes, no) + bool2(yes, yes)).x;
}
