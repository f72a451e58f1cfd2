/* measure.c: runs a command and writes down what it cost, as JSON.
 *
 * Usage: measure [-c CPU] [-m] OUTPUT COMMAND [ARG]...
 *   -c  pin the command to that CPU
 *   -m  also find the peak memory of the command's own process
 *
 * The benchmark puts one copy around a profiler and another between the profiler and its workload.
 * The difference between the two is the profiler's cost, whatever the profiler says of itself. */
#define _GNU_SOURCE
#include <err.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    OWN_FAILURE = 125,
    CANNOT_RUN = 127
};

static uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t cpu_ns(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (uint64_t)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000000 +
           (uint64_t)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
}

static void pin_to_cpu(const char *cpu)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(strtoul(cpu, NULL, 10), &cpus);
    if (sched_setaffinity(0, sizeof cpus, &cpus) != 0)
        err(OWN_FAILURE, "cannot pin to CPU %s", cpu);
}

/* ru_maxrss would not do: it is inherited over fork and exec, and takes in waited-for children.
 * VmHWM starts afresh at exec and covers one process, but is gone once that has exited. */
static uint64_t peak_rss_bytes(pid_t pid)
{
    static const char key[] = "VmHWM:";
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    FILE *status = fopen(path, "re");
    if (!status)
        err(OWN_FAILURE, "cannot read %s", path);
    uint64_t peak_kib = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            peak_kib = strtoull(line + strlen(key), NULL, 10);
    fclose(status);
    return peak_kib * 1024;
}

static pid_t start(char **command, bool traced)
{
    pid_t pid = fork();
    if (pid < 0)
        err(OWN_FAILURE, "cannot fork");
    if (pid > 0)
        return pid;
    if (traced && ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
        err(OWN_FAILURE, "cannot trace %s to find its peak memory", command[0]);
    execvp(command[0], command);
    err(CANNOT_RUN, "cannot run %s", command[0]);
}

/* Gives the exit status as a shell would. A traced child stops after exec, at each signal, and
 * just before it exits, which is the moment to read its peak memory. */
static int wait_for_exit(pid_t pid, uint64_t *peak_bytes)
{
    for (;;) {
        int status = 0;
        if (waitpid(pid, &status, 0) < 0)
            err(OWN_FAILURE, "cannot wait for the command");
        if (!WIFSTOPPED(status))
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);

        long forwarded_signal = 0;
        if (status >> 16 == PTRACE_EVENT_EXIT)
            *peak_bytes = peak_rss_bytes(pid);
        else if (WSTOPSIG(status) == SIGTRAP)
            ptrace(PTRACE_SETOPTIONS, pid, NULL, (long)(PTRACE_O_TRACEEXIT | PTRACE_O_TRACEEXEC));
        else
            forwarded_signal = WSTOPSIG(status);
        ptrace(PTRACE_CONT, pid, NULL, forwarded_signal);
    }
}

int main(int argc, char **argv)
{
    static const char usage[] = "usage: measure [-c CPU] [-m] OUTPUT COMMAND [ARG]...";
    bool wants_memory = false;
    for (int option = 0; (option = getopt(argc, argv, "+c:m")) != -1;) {
        if (option == 'c')
            pin_to_cpu(optarg);
        else if (option == 'm')
            wants_memory = true;
        else
            errx(OWN_FAILURE, usage);
    }
    if (argc - optind < 2)
        errx(OWN_FAILURE, usage);
    const char *output_path = argv[optind];
    FILE *output = fopen(output_path, "we");
    if (!output)
        err(OWN_FAILURE, "cannot write %s", output_path);

    uint64_t peak_bytes = 0;
    uint64_t start_ns = monotonic_ns();
    int exit_status = wait_for_exit(start(&argv[optind + 1], wants_memory), &peak_bytes);
    uint64_t exit_ns = monotonic_ns();

    fprintf(output,
            "{\"start_ns\": %" PRIu64 ", \"exit_ns\": %" PRIu64 ", \"cpu_ns\": %" PRIu64
            ", \"wrapper_cpu_ns\": %" PRIu64,
            start_ns, exit_ns, cpu_ns(RUSAGE_CHILDREN), cpu_ns(RUSAGE_SELF));
    if (peak_bytes > 0)
        fprintf(output, ", \"peak_rss_bytes\": %" PRIu64, peak_bytes);
    fputs("}\n", output);
    if (fclose(output) != 0)
        err(OWN_FAILURE, "cannot write %s", output_path);
    return exit_status;
}
