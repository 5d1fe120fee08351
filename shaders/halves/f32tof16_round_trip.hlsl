// Every normal half of one exponent, there and back. The result counts those that changed.
uint test(uint exponent)
{
    uint changed = 0;
    for (uint fraction = 0; fraction < 2048; fraction++)
    {
        uint bits = (fraction >> 10) << 15 | exponent << 10 | (fraction & 1023);
        changed += f32tof16(f16tof32(bits)) != bits;
    }
    return changed;
}
