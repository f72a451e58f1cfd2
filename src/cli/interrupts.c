/* interrupts.c: the signals that end a recording, and passing them on to its command. */
#include "cli/interrupts.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

enum {
    /* timeout(1) signals us and then the group, so that much may still be on its way. */
    GRACE_MS = 50,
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
    /* These are for the command, though sent to the group. */
    signal(SIGUSR1, SIG_IGN);
    signal(SIGUSR2, SIG_IGN);
    signal(SIGALRM, SIG_IGN);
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

static void pass_on(wl_target *target, const wl_witness *witness, int signal_number)
{
    if (wait_once(target, -1, GRACE_MS))
        return;
    sigset_t same;
    sigemptyset(&same);
    sigaddset(&same, signal_number);
    if (wl_witness_has_had(witness, signal_number) && getpgid((pid_t)target->pid) == getpgrp())
        sigtimedwait(&same, NULL, &(struct timespec){0});
    else
        kill((pid_t)target->pid, signal_number);
}

bool wl_wait_for_command(wl_target *target, const wl_witness *witness, int interrupts,
                         int timeout_ms)
{
    while (!wl_target_poll(target) && !wait_once(target, interrupts, timeout_ms)) {
        struct signalfd_siginfo received;
        if (read(interrupts, &received, sizeof received) != sizeof received) {
            if (timeout_ms >= 0)
                break;
            continue;
        }
        /* A terminal's signal goes to its foreground group, wherever the command has put that. */
        if (received.ssi_code == SI_KERNEL && received.ssi_signo != SIGHUP)
            wl_witness_has_had(witness, (int)received.ssi_signo);
        else
            pass_on(target, witness, (int)received.ssi_signo);
    }
    return target->has_exited;
}
