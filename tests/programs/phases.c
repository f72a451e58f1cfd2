/* phases.c: a second of work in four phases, two of them at the bottom of a recursion. */
#include "burn.h"

static NOINLINE void first_phase(void)
{
    burn(0.5);
    KEEP_FRAME();
}

static NOINLINE void recurse(int depth)
{
    if (depth > 1)
        recurse(depth - 1); /* the recursive call */
    else
        burn(0.1);
    KEEP_FRAME();
}

static void pong(int depth);

static NOINLINE void ping(int depth)
{
    if (depth > 1)
        pong(depth - 1);
    else
        burn(0.1);
    KEEP_FRAME();
}

static NOINLINE void pong(int depth)
{
    ping(depth); /* the call back */
    KEEP_FRAME();
}

static NOINLINE void last_phase(void)
{
    burn(0.3);
    KEEP_FRAME();
}

int main(void)
{
    first_phase();
    recurse(5);
    ping(5);
    last_phase();
    return 0;
}
