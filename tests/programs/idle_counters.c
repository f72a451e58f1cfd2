/* idle_counters.c: sleeps for two seconds, and prints by how much each CPU's cpuidle counters grew:
 * one line of "CPU MICROSECONDS ENTRIES". */
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long long sum_over_states(int cpu, const char *counter)
{
    long long sum = 0;
    for (int state = 0;; state++) {
        char text[100];
        snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%d/cpuidle/state%d/%s", cpu, state,
                 counter);
        FILE *file = fopen(text, "r");
        if (!file)
            return sum;
        sum += fgets(text, sizeof text, file) ? strtoll(text, NULL, 10) : 0;
        fclose(file);
    }
}

/* A sleep is only counted once it ends, so each CPU's counters are read while running on it. */
static int move_to(int cpu)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    return sched_setaffinity(0, sizeof only, &only) == 0;
}

int main(void)
{
    static long long time_us[CPU_SETSIZE];
    static long long entries[CPU_SETSIZE];
    int cpus = (int)sysconf(_SC_NPROCESSORS_CONF);
    for (int cpu = 0; cpu < cpus; cpu++) {
        move_to(cpu);
        time_us[cpu] = sum_over_states(cpu, "time");
        entries[cpu] = sum_over_states(cpu, "usage");
    }
    sleep(2);
    for (int cpu = 0; cpu < cpus; cpu++)
        if (move_to(cpu))
            printf("%d %lld %lld\n", cpu, sum_over_states(cpu, "time") - time_us[cpu],
                   sum_over_states(cpu, "usage") - entries[cpu]);
    return 0;
}
