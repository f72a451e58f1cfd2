/* timers.c: wakes up a known number of times, from known lines. Usage: timers MODE... */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "burn.h"

enum {
    TIMES = 100,
    PERIOD_MS = 5,
    MS = 1000 * 1000,
};

static const struct timespec period = {.tv_nsec = (long)PERIOD_MS * MS};

static void check(int is_fine)
{
    if (!is_fine)
        abort();
}

static void by_sleep(void)
{
    for (int i = 0; i < TIMES; i++)
        check(nanosleep(&period, NULL) == 0); /* arms sleep */
}

static void by_poll(void)
{
    for (int i = 0; i < TIMES; i++)
        check(poll(NULL, 0, PERIOD_MS) == 0); /* arms poll */
}

static void by_epoll(void)
{
    struct epoll_event event;
    int fd = epoll_create1(0);
    for (int i = 0; i < TIMES; i++)
        check(epoll_wait(fd, &event, 1, PERIOD_MS) == 0); /* arms epoll */
}

static void by_futex(void)
{
    sem_t never;
    sem_init(&never, 0, 0);
    for (int i = 0; i < TIMES; i++) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        /* Far enough ahead that a late thread still has to wait. */
        until.tv_nsec += 4 * period.tv_nsec;
        until.tv_sec += until.tv_nsec / (1000L * MS);
        until.tv_nsec %= 1000L * MS;
        check(sem_timedwait(&never, &until) != 0); /* arms futex */
    }
}

static void by_timerfd(void)
{
    uint64_t expiries = 0;
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    struct itimerspec every = {period, period};
    check(timerfd_settime(fd, 0, &every, NULL) == 0); /* arms timerfd */
    for (int i = 0; i < TIMES; i++)
        check(read(fd, &expiries, sizeof expiries) > 0);
    close(fd);
}

static void by_posix(void)
{
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    timer_t timer = NULL;
    struct itimerspec every = {period, period};
    check(timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0);
    check(timer_settime(timer, 0, &every, NULL) == 0); /* arms posix */
    for (int i = 0; i < TIMES; i++)
        sigwaitinfo(&alarms, NULL);
    timer_delete(timer);
}

static void by_socket(void)
{
    int ends[2];
    struct timeval patience = {.tv_usec = PERIOD_MS * 1000L};
    check(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    for (int i = 0; i < TIMES; i++)
        check(recv(ends[0], &(char){0}, 1, 0) < 0); /* arms socket */
}

static void *receive(void *fd)
{
    char byte = 0;
    while (read(*(int *)fd, &byte, 1) == 1)
        continue;
    return NULL;
}

static void send_all(int ends[2])
{
    pthread_t receiver;
    pthread_create(&receiver, NULL, receive, &ends[0]);
    for (int i = 0; i < TIMES; i++) {
        nanosleep(&period, NULL);
        check(write(ends[1], "", 1) == 1); /* sends */
    }
    close(ends[1]);
    pthread_join(receiver, NULL);
}

static void by_pipe(void)
{
    int ends[2];
    check(pipe(ends) == 0);
    send_all(ends);
}

static void by_tcp(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    int ends[2] = {-1, socket(AF_INET, SOCK_STREAM, 0)};
    check(bind(server, (struct sockaddr *)&address, size) == 0 && listen(server, 1) == 0 &&
          getsockname(server, (struct sockaddr *)&address, &size) == 0 &&
          connect(ends[1], (struct sockaddr *)&address, size) == 0);
    setsockopt(ends[1], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    ends[0] = accept(server, NULL, NULL);
    send_all(ends);
}

static void in_one_burst(void)
{
    check(usleep(PERIOD_MS * 1000) == 0); /* arms burst */
    burn(0.05);
    KEEP_FRAME();
}

typedef struct {
    const char *name;
    void (*run)(void);
} mode;

static const mode modes[] = {
    {"sleep", by_sleep},     {"poll", by_poll},     {"epoll", by_epoll}, {"futex", by_futex},
    {"timerfd", by_timerfd}, {"posix", by_posix},   {"pipe", by_pipe},   {"tcp", by_tcp},
    {"burst", in_one_burst}, {"socket", by_socket},
};

static void *run(void *name)
{
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (strcmp(modes[i].name, name) == 0)
            modes[i].run();
    return NULL;
}

int main(int argc, char **argv)
{
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarms, NULL);
    pthread_t threads[sizeof modes / sizeof *modes + 1];
    check((size_t)argc <= sizeof threads / sizeof *threads);
    for (int i = 1; i < argc; i++)
        pthread_create(&threads[i], NULL, run, argv[i]);
    for (int i = 1; i < argc; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
