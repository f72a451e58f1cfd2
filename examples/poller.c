/* poller.c: a program that does next to nothing, and drains a battery all the same.
 *
 * It waits for messages that never come, but looks up from the wait 200 times a second. */
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum {
    RUN_S = 3,
    CHECK_MS = 5,
};

static atomic_bool is_closing;

/* The cure: poll with no timeout, on a descriptor that main writes to when it closes. */
static void *wait_for_messages(void *socket)
{
    struct pollfd incoming = {.fd = *(int *)socket, .events = POLLIN};
    while (!is_closing) {
        if (poll(&incoming, 1, CHECK_MS) > 0)
            puts("a message");
    }
    return NULL;
}

int main(void)
{
    int channel[2];
    pthread_t network;
    if (pipe(channel) != 0 || pthread_create(&network, NULL, wait_for_messages, channel) != 0)
        return 1;
    sleep(RUN_S);
    is_closing = true;
    return pthread_join(network, NULL);
}
