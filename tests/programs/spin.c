/* spin.c: main calls outer, which calls burn.
 *
 * Usage: spin SECONDS [STATUS | abort]
 * FRAME_BYTES sets the size of outer's frame, and USED_BYTES how much of it is ever written. */
#include <stdlib.h>
#include <string.h>

#include "burn.h"

#ifndef FRAME_BYTES
#define FRAME_BYTES 16
#endif
#ifndef USED_BYTES
#define USED_BYTES FRAME_BYTES
#endif

static NOINLINE void outer(double seconds)
{
    char frame[FRAME_BYTES];
    memset(frame, 1, USED_BYTES);
    burn(seconds);
    __asm__ volatile("" : : "r"(frame) : "memory");
}

int main(int argc, char **argv)
{
    outer(strtod(argv[1], NULL));
    if (argc > 2 && strcmp(argv[2], "abort") == 0)
        abort();
    return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
