/* library_calls.c: spends its time outside its own code.
 *
 * Usage: library_calls (plt | vdso | qsort | kernel) SECONDS
 * Build it with -fno-builtin, so that each call is made. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "burn.h"

static NOINLINE void call_through_plt(void)
{
    for (int i = 0; i < 200000; i++) {
        int result = abs(i);
        __asm__ volatile("" : "+r"(result));
    }
}

static NOINLINE void read_clock(void)
{
    struct timespec now;
    for (int i = 0; i < 20000; i++)
        clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static NOINLINE void sort_numbers(void)
{
    static int numbers[20000];
    for (int i = 0; i < 20000; i++)
        numbers[i] = i * 7919 % 10007;
    qsort(numbers, 20000, sizeof *numbers, compare);
    KEEP_FRAME();
}

static NOINLINE void read_random_bytes(void)
{
    static char bytes[1 << 18];
    int fd = open("/dev/urandom", O_RDONLY);
    if (read(fd, bytes, sizeof bytes) < 0)
        abort();
    close(fd);
    KEEP_FRAME();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*step)(void);
    } modes[] = {{"plt", call_through_plt},
                 {"vdso", read_clock},
                 {"qsort", sort_numbers},
                 {"kernel", read_random_bytes}};
    if (argc != 3)
        return 2;
    double seconds = strtod(argv[2], NULL);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        while (strcmp(argv[1], modes[i].name) == 0 && cpu_seconds() < seconds)
            modes[i].step();
    return 0;
}
