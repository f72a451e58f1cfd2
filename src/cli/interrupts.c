/* interrupts.c: the signals that end a recording, and passing them on to its command. */
#include "cli/interrupts.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

enum {
    /* A signal to our whole process group has reached the command too, which cannot be told from
     * here; so it gets this long to exit before it gets the signal again. */
    GRACE_MS = 200,
    POLL_MS = 20, /* where the kernel has no pidfd */
};

int wl_catch_interrupts(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGQUIT);
    sigaddset(&signals, SIGTERM);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* nohup */
        sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    /* A closed pipe or a file size limit must be an error that we can report. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* Returns whether the command has exited; it also returns when `interrupts` is readable. */
static bool wait_once(wl_target *target, int interrupts, int timeout_ms)
{
    struct pollfd watched[] = {{.fd = target->exit_fd, .events = POLLIN},
                               {.fd = interrupts, .events = POLLIN}};
    poll(watched, G_N_ELEMENTS(watched),
         target->exit_fd < 0 && timeout_ms < 0 ? POLL_MS : timeout_ms);
    return wl_target_poll(target);
}

bool wl_wait_for_command(wl_target *target, int interrupts, int timeout_ms)
{
    while (!wl_target_poll(target) && !wait_once(target, interrupts, timeout_ms)) {
        struct signalfd_siginfo received;
        if (read(interrupts, &received, sizeof received) != sizeof received) {
            if (timeout_ms >= 0)
                break;
            continue;
        }
        /* The terminal's own signals go to the whole foreground group. */
        if (received.ssi_code != SI_KERNEL && !wait_once(target, -1, GRACE_MS))
            kill((pid_t)target->pid, (int)received.ssi_signo);
    }
    return target->has_exited;
}
