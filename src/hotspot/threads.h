/* threads.h: the names of a JVM's threads, of which the kernel keeps only 15 bytes. */
#pragma once

#include "hotspot/flags.h"

typedef struct wl_jvm_threads wl_jvm_threads;

wl_jvm_threads *wl_jvm_threads_new(const wl_jvm *jvm, wl_jvm_flags flags);
void wl_jvm_threads_free(wl_jvm_threads *threads);

/* Reads the JVM's list of threads anew, which takes time in proportion to their number. */
void wl_jvm_threads_update(wl_jvm_threads *threads);

/* The name of the thread that the JVM knows by this id, or NULL if it was not in the list or is
 * gone. The caller frees it. */
char *wl_jvm_thread_name(wl_jvm_threads *threads, uint32_t id);
