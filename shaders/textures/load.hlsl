TEXTURE<float> image;

float test(POSITION position) { return image.Load(position); }
