/* isolate.c: reads a file in a child process. */
#include "import/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "base/error.h"
#include "base/fd.h"

enum {
    STALL_S = 5, /* the largest headers take a tenth of this */
    HEAP_BYTES = 1 << 30,
    MESSAGE_BYTES = 8192,
};

/* Shared with the child. */
typedef struct {
    bool has_finished, has_succeeded;
    char message[MESSAGE_BYTES];
    char context[];
} outcome;

void wl_isolated_progress(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = STALL_S}, NULL);
}

static void confine(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
#ifndef __SANITIZE_ADDRESS__ /* its shadow memory counts as heap */
    setrlimit(RLIMIT_DATA, &(struct rlimit){HEAP_BYTES, HEAP_BYTES});
#endif
    g_auto(wl_fd) nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

/* Returns the signal that interrupted the wait, or 0. */
static int await(pid_t child, const sigset_t *signals, int *status)
{
    int interrupt = 0;
    while (waitpid(child, status, WNOHANG) == 0) {
        int caught = sigwaitinfo(signals, NULL);
        if (caught > 0 && caught != SIGCHLD) {
            interrupt = caught;
            kill(child, SIGKILL);
        }
    }
    return interrupt;
}

static bool judge(const outcome *shared, int status, const char *path, GError **error)
{
    if (shared->has_finished)
        return shared->has_succeeded || wl_fail(error, WL_ERROR_FORMAT, "%s", shared->message);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return wl_fail(error, WL_ERROR_IO,
                       "the reader of %s was killed, perhaps for lack of memory; try again", path);
    return wl_fail(error, WL_ERROR_FORMAT, "%s is cut off or damaged: its reader %s; copy it again",
                   path,
                   WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? "got stuck" : "crashed");
}

static sigset_t signals_to_await(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, interrupts[i]);
    }
    return signals;
}

static bool fail_to_start(const char *path, int cause, GError **error)
{
    return wl_fail(error, WL_ERROR_IO, "cannot start a process to read %s: %s", path,
                   g_strerror(cause));
}

bool wl_run_isolated(bool (*work)(void *context, GError **error), void *context,
                     size_t context_bytes, const char *path, GError **error)
{
    size_t size = sizeof(outcome) + context_bytes;
    outcome *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return fail_to_start(path, errno, error);
    sigset_t signals = signals_to_await();
    sigset_t before;
    (void)signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, it would never come */
    sigprocmask(SIG_BLOCK, &signals, &before);
    pid_t child = fork();
    if (child == 0) {
        confine();
        GError *cause = NULL;
        shared->has_succeeded = work(context, &cause);
        g_strlcpy(shared->message, cause ? cause->message : "", MESSAGE_BYTES);
        memcpy(shared->context, context, context_bytes);
        shared->has_finished = true;
        _exit(0);
    }
    int status = 0;
    bool is_done = false;
    if (child < 0)
        fail_to_start(path, errno, error);
    else if (await(child, &signals, &status))
        wl_fail(error, WL_ERROR_IO, "interrupted; nothing was imported");
    else
        is_done = judge(shared, status, path, error);
    if (is_done)
        memcpy(context, shared->context, context_bytes);
    sigprocmask(SIG_SETMASK, &before, NULL);
    munmap(shared, size);
    return is_done;
}
