typedef float2x2 Single;
typedef float2x2 Several[1];
#pragma pack_matrix(row_major)

cbuffer Matrices
{
    Single single;
    Several several;
};

float4 test(int unused) { return float4(single[0], several[0][0]); }
