/* inlined.c: the hot function exists only inside its caller. */
#include "burn.h"

static INLINE uint64_t mix(uint64_t state)
{
    return state * state % 1000003 * state % 999983 + 7; /* the hot line */
}

static NOINLINE void host(void)
{
    uint64_t state = 1;
    while (cpu_seconds() < 0.3) {
        for (int i = 0; i < 200000; i++) {
            state = mix(state); /* the call site */
            __asm__ volatile("" : "+r"(state));
        }
    }
}

int main(void)
{
    host();
    return 0;
}
