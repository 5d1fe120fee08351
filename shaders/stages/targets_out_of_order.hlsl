struct Later { float4 colours[2] : SV_Target1; };

Later pixel_main(out int4 first : SV_Target0) {
    first = -1;
    Later later = { 1, 2, 3, 4, 5, 6, 7, 8 };
    return later;
}
