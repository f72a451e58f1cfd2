/* family.c: forks, works in both processes, and then may become another program.
 *
 * Usage: family SECONDS [PROGRAM [ARG]...]
 * The child prints its pid. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

static NOINLINE void in_child(double seconds)
{
    printf("%d\n", getpid());
    fflush(stdout);
    burn(seconds);
    KEEP_FRAME();
}

static NOINLINE void in_parent(double seconds)
{
    burn(seconds);
    wait(NULL);
}

int main(int argc, char **argv)
{
    double seconds = strtod(argv[1], NULL);
    if (fork() == 0) {
        in_child(seconds);
        return 0;
    }
    in_parent(seconds);
    return argc > 2 ? execv(argv[2], argv + 2) : 0;
}
