struct Sources {
    [[vk::location(0), vk::index(0)]] float4 colour : SV_Target0;
    [[vk::location(0), vk::index(1)]] float4 weight : SV_Target1;
};

Sources pixel_main() {
    Sources sources = { 1, 2, 3, 4, 0.5, 0.25, 1, 0 };
    return sources;
}
