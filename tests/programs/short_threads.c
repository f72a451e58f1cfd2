/* short_threads.c: runs 1,000 threads in turn, each for less than a sampling interval.
 *
 * Prints the CPU seconds that their work took. */
#include <pthread.h>
#include <stdio.h>

#include "burn.h"

#ifndef THREADS
#define THREADS 1000
#define THREAD_S 0.0005
#endif

static void *work(void *total)
{
    while (cpu_seconds() < THREAD_S)
        for (int i = 0; i < 20000; i++)
            KEEP_FRAME();
    *(double *)total += cpu_seconds();
    return NULL;
}

int main(void)
{
    double total = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work, &total) != 0)
            return 1;
        pthread_join(thread, NULL);
    }
    printf("%f\n", total);
    return 0;
}
