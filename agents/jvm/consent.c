/* consent.c: a JVM agent whose one act is to tell Yama that a given process may read this one.
 *
 * It names no library, so it takes prctl from whichever libc the JVM has. */
#include <sys/prctl.h>

enum {
    JNI_ERR = -1
};

int Agent_OnAttach(void *jvm, const char *reader_pid, void *reserved);

int Agent_OnAttach(void *jvm, const char *reader_pid, void *reserved)
{
    (void)jvm;
    (void)reserved;
    int pid = 0;
    for (const char *digit = reader_pid; digit && *digit; digit++) {
        if (*digit < '0' || *digit > '9' || pid > 100000000)
            return JNI_ERR;
        pid = pid * 10 + (*digit - '0');
    }
    if (pid)
        prctl(PR_SET_PTRACER, (unsigned long)pid, 0UL, 0UL, 0UL);
    return JNI_ERR; /* so that the JVM unloads it and keeps no record of it */
}
