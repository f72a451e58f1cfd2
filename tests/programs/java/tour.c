/* The native half of Tour.java. */
#include <fcntl.h>
#include <jni.h>
#include <unistd.h>

JNIEXPORT void JNICALL Java_Tour_readZeros(JNIEnv *env, jclass tour);
JNIEXPORT void JNICALL Java_Tour_callBack(JNIEnv *env, jclass tour);

JNIEXPORT void JNICALL Java_Tour_readZeros(JNIEnv *env, jclass tour)
{
    static char zeros[1 << 20];
    (void)env;
    (void)tour;
    int fd = open("/dev/zero", O_RDONLY);
    if (read(fd, zeros, sizeof zeros) < 0)
        _exit(1);
    close(fd);
}

JNIEXPORT void JNICALL Java_Tour_callBack(JNIEnv *env, jclass tour)
{
    (*env)->CallStaticVoidMethod(env, tour,
                                 (*env)->GetStaticMethodID(env, tour, "calledBack", "()V"));
    (*env)->ExceptionCheck(env); /* so that the call above is no tail call */
}
