/* handlers.c: works inside two nested signal handlers.
 *
 * Usage: handlers (same-stack | other-stack) */
#include <signal.h>
#include <string.h>

#include "burn.h"

static void inner_handler(int number __attribute__((unused)))
{
    burn(0.3);
    KEEP_FRAME();
}

static void outer_handler(int number __attribute__((unused)))
{
    raise(SIGUSR2);
    KEEP_FRAME();
}

int main(int argc, char **argv)
{
    static char other_stack[256 << 10];
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
    int flags = argc > 1 && strcmp(argv[1], "other-stack") == 0 ? SA_ONSTACK : 0;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = outer_handler, .sa_flags = flags}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = inner_handler, .sa_flags = flags}, NULL);
    raise(SIGUSR1);
    return 0;
}
