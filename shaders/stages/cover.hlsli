// Corner `id` of a clockwise triangle that covers the target.
float4 cover(uint id) {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}
