void test(float detail, float density, out float roundedDetail, out float roundedDensity) {
    ProcessIsolineTessFactors(detail, density, roundedDetail, roundedDensity);
}
