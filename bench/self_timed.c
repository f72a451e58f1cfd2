/* self_timed.c: a program that knows its own profile.
 *
 * Usage: self_timed [ROUNDS]
 * Runs functions of unequal cost, times each with the thread's CPU clock, and prints their shares
 * in percent as a JSON object. The default number of rounds takes about 3 s. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))

enum {
    DEFAULT_ROUNDS = 60,
    TABLE_SLOTS = 1 << 18
};

/* Each calls nothing, so its self time is all of its time. */

static NOINLINE uint64_t divide_integers(uint64_t seed)
{
    for (uint64_t divisor = 3; divisor < 4000000; divisor++)
        seed += (UINT64_MAX - seed) / divisor;
    return seed;
}

static NOINLINE uint64_t walk_table(uint64_t seed)
{
    static uint32_t table[TABLE_SLOTS];
    for (uint32_t i = 0; i < 2000000; i++) {
        uint32_t *slot = &table[seed % TABLE_SLOTS];
        seed = seed * 6364136223846793005U + *slot;
        *slot += i;
    }
    return seed;
}

static NOINLINE uint64_t sum_series(uint64_t seed)
{
    double sum = (double)(seed % 7);
    for (int term = 1; term < 4000000; term++)
        sum += 1.0 / term;
    return seed + (uint64_t)sum;
}

static NOINLINE uint64_t shift_bits(uint64_t seed)
{
    for (int i = 0; i < 1500000; i++) {
        seed ^= seed << 13;
        seed ^= seed >> 7;
        seed ^= seed << 17;
    }
    return seed;
}

static NOINLINE uint64_t count_collatz_steps(uint64_t seed)
{
    for (uint64_t start = 1; start < 6000; start++)
        for (uint64_t value = start; value != 1; seed++)
            value = value % 2 ? 3 * value + 1 : value / 2;
    return seed;
}

static uint64_t thread_cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

int main(int argc, char **argv)
{
    struct {
        const char *name;
        /* Volatile, so that the compiler neither clones the function nor drops the call. */
        uint64_t (*volatile run)(uint64_t seed);
        uint64_t cpu_ns;
    } functions[] = {
        {"divide_integers", divide_integers, 0},
        {"walk_table", walk_table, 0},
        {"sum_series", sum_series, 0},
        {"shift_bits", shift_bits, 0},
        {"count_collatz_steps", count_collatz_steps, 0},
    };
    const size_t count = sizeof functions / sizeof *functions;

    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_ROUNDS;
    if (rounds < 1) {
        fputs("usage: self_timed [ROUNDS]\n", stderr);
        return 2;
    }

    uint64_t seed = 1;
    uint64_t total_ns = 0;
    while (rounds-- > 0) {
        for (size_t i = 0; i < count; i++) {
            uint64_t start_ns = thread_cpu_ns();
            seed = functions[i].run(seed);
            uint64_t spent_ns = thread_cpu_ns() - start_ns;
            functions[i].cpu_ns += spent_ns;
            total_ns += spent_ns;
        }
    }

    for (size_t i = 0; i < count; i++)
        printf("%s\"%s\": %.3f", i == 0 ? "{" : ", ", functions[i].name,
               100.0 * (double)functions[i].cpu_ns / (double)total_ns);
    puts("}");
    return 0;
}
