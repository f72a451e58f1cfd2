// overloads.cpp: works in two functions that differ only in their parameters.
template <typename Number> __attribute__((noinline)) void count_to(Number end)
{
    for (volatile Number i = 0; i < end; i = i + 1)
        ;
}

int main()
{
    count_to(100'000'000L);
    count_to(10'000'000);
    return 0;
}
