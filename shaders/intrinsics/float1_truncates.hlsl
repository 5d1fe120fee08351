float3 test(float3 v, float1 one) { return max(v, one); }
