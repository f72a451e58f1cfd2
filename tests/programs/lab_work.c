/* lab_work.c: what the emulated machine runs besides the usual test programs.
 *
 * Usage: lab_work (tail-call | leaf | interrupted) SECONDS    uses that much CPU time
 *        lab_work timers SECONDS                              wakes up 50 and 20 times a second */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "burn.h"

static NOINLINE int jump_to_stub(int number)
{
    return abs(number);
}

static NOINLINE void tail_call(double seconds)
{
    while (cpu_seconds() < seconds) {
        for (int i = 0; i < 20000; i++) {
            int result = jump_to_stub(i);
            __asm__ volatile("" : "+r"(result));
        }
    }
}

/* Its return address is never on the stack. */
static NOINLINE void leaf(void)
{
    for (int i = 0; i < 2000000; i++)
        __asm__ volatile("" : "+r"(i));
}

static NOINLINE void call_leaf(double seconds)
{
    while (cpu_seconds() < seconds)
        leaf();
}

static void on_alarm(int number __attribute__((unused)))
{
    burn(0.005);
    KEEP_FRAME();
}

static NOINLINE void interrupt_leaf(double seconds)
{
    signal(SIGVTALRM, on_alarm);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
    call_leaf(seconds);
    KEEP_FRAME();
}

static void *sleep_often(void *seconds)
{
    for (int i = 0; i < (int)(*(double *)seconds * 20); i++)
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL); /* the slow timer */
    return NULL;
}

static NOINLINE void poll_often(double seconds)
{
    pthread_t sleeper;
    if (pthread_create(&sleeper, NULL, sleep_often, &seconds) != 0)
        abort();
    for (int i = 0; i < (int)(seconds * 50); i++)
        poll(NULL, 0, 20); /* the fast timer */
    pthread_join(sleeper, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(double seconds);
    } modes[] = {{"tail-call", tail_call},
                 {"leaf", call_leaf},
                 {"interrupted", interrupt_leaf},
                 {"timers", poll_often}};
    for (size_t i = 0; argc == 3 && i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            modes[i].run(strtod(argv[2], NULL));
    return 0;
}
