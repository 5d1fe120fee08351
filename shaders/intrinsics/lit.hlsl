float4 test(float diffuse, float specular, float exponent) {
    return lit(diffuse, specular, exponent);
}
