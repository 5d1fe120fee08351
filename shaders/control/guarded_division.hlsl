uint test(uint x, uint y) { return (y != 0 && x / y > 2) ? x % y : (y ? x / y : 7); }
