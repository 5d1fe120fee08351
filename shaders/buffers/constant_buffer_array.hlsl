struct Draw { int4 offsets; };
ConstantBuffer<Draw> draws[2];

int2 test(uint one)
{
    Draw chosen = draws[one];
    return int2(draws[0].offsets[one], chosen.offsets.w);
}
