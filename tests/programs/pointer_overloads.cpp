// pointer_overloads.cpp: two functions, of which one's name, read as a pattern, matches the other.
static volatile long turns;

__attribute__((noinline)) void scan(char *text)
{
    text[0] = 1;
    while (turns < 50'000'000)
        turns = turns + text[0];
}

__attribute__((noinline)) void scan(const char *text)
{
    while (turns > 0)
        turns = turns - text[0];
}

int main()
{
    char text[] = {0, 0};
    scan(text);
    scan(static_cast<const char *>(text));
    return 0;
}
