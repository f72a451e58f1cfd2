/* crowd.c: a process to attach to, whose threads all exist before any of them works.
 *
 * Usage: crowd THREADS SECONDS_EACH
 * Prints "ready", and starts the work when its input ends. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "burn.h"

static pthread_barrier_t start;

static void *work(void *seconds)
{
    pthread_barrier_wait(&start);
    burn(*(double *)seconds);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    unsigned count = (unsigned)strtoul(argv[1], NULL, 10);
    double seconds = strtod(argv[2], NULL);
    pthread_t threads[count];
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 256 << 10);
    pthread_barrier_init(&start, NULL, count + 1);
    for (unsigned i = 0; i < count; i++)
        if (pthread_create(&threads[i], &small_stack, work, &seconds) != 0)
            return 1;
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    pthread_barrier_wait(&start);
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
