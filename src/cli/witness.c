/* witness.c: a second process in our group. */
#include "cli/witness.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* Both processes have string literals at the same addresses. */
typedef struct {
    int signal_number; /* 0 to leave word */
    const char *text;
} message;

G_NORETURN static void serve(int fd)
{
    /* Not our name, or 'killall wattline' would pass for a signal to the group. */
    prctl(PR_SET_NAME, "wl-witness");
    signal(SIGTSTP, SIG_IGN);
    dup2(fd, STDIN_FILENO);
    close(STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    const char *word = NULL;
    for (message asked; read(STDIN_FILENO, &asked, sizeof asked) == sizeof asked;) {
        sigset_t wanted;
        sigemptyset(&wanted);
        if (asked.signal_number) {
            sigaddset(&wanted, asked.signal_number);
            bool has_had = sigtimedwait(&wanted, NULL, &(struct timespec){0}) > 0;
            send(STDIN_FILENO, &has_had, sizeof has_had, MSG_NOSIGNAL);
        } else {
            word = asked.text;
        }
    }
    signal(SIGTTOU, SIG_IGN);
    _exit(word && write(STDERR_FILENO, word, strlen(word)) < 0);
}

wl_witness wl_witness_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (wl_witness){0, -1};
    pid_t pid = fork();
    if (pid == 0)
        serve(ends[1]);
    close(ends[1]);
    return (wl_witness){MAX(pid, 0), ends[0]};
}

void wl_witness_end(wl_witness *witness)
{
    if (witness->pid) {
        kill(witness->pid, SIGKILL);
        waitpid(witness->pid, NULL, 0);
    }
    wl_fd_clear(&witness->fd);
}

static bool tell(const wl_witness *witness, message asked)
{
    return send(witness->fd, &asked, sizeof asked, MSG_NOSIGNAL) == sizeof asked;
}

bool wl_witness_has_had(const wl_witness *witness, int signal_number)
{
    bool has_had = false;
    return tell(witness, (message){signal_number, NULL}) &&
           read(witness->fd, &has_had, sizeof has_had) > 0 && has_had;
}

void wl_witness_leave_word(const wl_witness *witness, const char *text)
{
    tell(witness, (message){0, text});
}
