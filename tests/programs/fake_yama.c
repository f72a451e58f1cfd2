/* A library to preload into wattline and a JVM, which then behave as if the kernel had Yama.
 *
 * $FAKE_YAMA is a folder. Its file "scope" stands for kernel.yama.ptrace_scope, and "reader" gets
 * the pid that the JVM last passed to PR_SET_PTRACER. The JVM then does what $ON_CONSENT says:
 * "exit", "stop", "dawdle" or nothing. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_own(const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("FAKE_YAMA"), name);
    return openat(AT_FDCWD, path, flags | O_CLOEXEC, 0644);
}

static int is_reader(void)
{
    char text[32] = "";
    int file = open_own("reader", O_RDONLY);
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    return size > 0 && strtol(text, NULL, 10) == getpid();
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int open64(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (strcmp(path, "/proc/sys/kernel/yama/ptrace_scope") == 0)
        return open_own("scope", flags);
    if (fnmatch("/proc/[0-9]*/mem", path, 0) == 0 && !is_reader()) {
        errno = EACCES;
        return -1;
    }
    return openat(AT_FDCWD, path, flags, mode);
}

static void *watch_consent(void *listener)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    const char *action = getenv("ON_CONSENT");
    while (1) {
        struct seccomp_notif call = {0};
        if (ioctl((int)(long)listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
            continue;
        if (action && strcmp(action, "exit") == 0)
            _exit(0);
        if (action && strcmp(action, "stop") == 0)
            raise(SIGSTOP);
        if (action && strcmp(action, "dawdle") == 0)
            sleep(2);
        action = NULL;
        int file = open_own("reader", O_WRONLY | O_CREAT | O_TRUNC);
        dprintf(file, "%llu", call.data.args[1]);
        close(file);
        ioctl((int)(long)listener, SECCOMP_IOCTL_NOTIF_SEND,
              &(struct seccomp_notif_resp){call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
    }
    return NULL;
}

__attribute__((constructor)) static void catch_consent(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_PTRACER, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    if (strcmp(program_invocation_short_name, "java") != 0)
        return;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                            &(struct sock_fprog){sizeof rules / sizeof *rules, rules});
    pthread_t watcher;
    if (listener < 0 || pthread_create(&watcher, NULL, watch_consent, (void *)listener) != 0)
        abort();
}
