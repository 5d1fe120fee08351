void test(int character, out int digit, out uint upper, out float scaled, out int kind)
{
    digit = character - '0';
    upper = character >= 'a' && character <= 'z' ? character + ('A' - 'a') : character;
    scaled = character * 0.5 + '\n';
    switch (character)
    {
    case ' ':
    case '\t':
        kind = 1;
        break;
    default:
        kind = 2;
        break;
    }
}
