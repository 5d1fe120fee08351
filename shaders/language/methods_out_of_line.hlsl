struct Colour
{
    struct Packed
    {
        uint bits;
        Colour unpack();
    };
    uint2 channels;
    Packed pack();
    static Colour grey(uint level);
};

Colour Colour::Packed::unpack() { Colour colour = { bits & 0xff, bits >> 8 }; return colour; }
Colour::Packed Colour::pack() { Packed packed = { channels.x | channels.y << 8 }; return packed; }
Colour Colour::grey(uint level) { return (Colour)level; }

uint2 test(uint level)
{
    return uint2(Colour::grey(level).pack().bits, Colour::grey(level + 1).pack().unpack().channels.y);
}
