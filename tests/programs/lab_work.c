/* lab_work.c: what the emulated machine runs besides the usual test programs.
 *
 * Usage: lab_work (tail-call | leaf | interrupted) SECONDS    uses that much CPU time
 *        lab_work timers SECONDS                              wakes up 50 and 20 times a second
 *        lab_work idle-counters SECONDS     the same, between two printouts of the idle counters */
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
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

/* The kernel counts a sleep when it ends, so each CPU's counters are read on that CPU. */
static void print_idle_counters(void)
{
    cpu_set_t all;
    cpu_set_t one;
    sched_getaffinity(0, sizeof all, &all);
    for (int cpu = 0; cpu < CPU_COUNT(&all); cpu++) {
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
        for (int state = 0;; state++) {
            char path[96];
            char microseconds[32];
            struct timespec now;
            snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cpuidle/state%d/time", cpu,
                     state);
            FILE *file = fopen(path, "r");
            if (!file)
                break;
            clock_gettime(CLOCK_MONOTONIC, &now);
            if (fgets(microseconds, sizeof microseconds, file))
                printf("idle %d %d %ld.%09ld %s", cpu, state, now.tv_sec, now.tv_nsec,
                       microseconds);
            fclose(file);
        }
    }
    sched_setaffinity(0, sizeof all, &all);
}

static void poll_between_counters(double seconds)
{
    print_idle_counters();
    poll_often(seconds);
    print_idle_counters();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(double seconds);
    } modes[] = {{"tail-call", tail_call},
                 {"leaf", call_leaf},
                 {"interrupted", interrupt_leaf},
                 {"timers", poll_often},
                 {"idle-counters", poll_between_counters}};
    for (size_t i = 0; argc == 3 && i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            modes[i].run(strtod(argv[2], NULL));
    return 0;
}
