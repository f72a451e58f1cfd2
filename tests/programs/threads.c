/* threads.c: runs a named thread for each pair of arguments, all at once.
 *
 * Usage: threads [NAME SECONDS]... */
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "burn.h"

static void *work(void *arguments)
{
    char **pair = arguments;
    prctl(PR_SET_NAME, pair[0]);
    burn(strtod(pair[1], NULL));
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[argc];
    for (int i = 1; i + 1 < argc; i += 2)
        if (pthread_create(&threads[i], NULL, work, argv + i) != 0)
            return 1;
    for (int i = 1; i + 1 < argc; i += 2)
        pthread_join(threads[i], NULL);
    return 0;
}
