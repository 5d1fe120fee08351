Texture2D image;

void test(uint level, out uint width, out uint height, out uint levels) {
    image.GetDimensions(level, width, height, levels);
}
