/* java_threads.h: gives a JVM's threads their whole names. */
#pragma once

#include "collect/tasks.h"
#include "hotspot/flags.h"

typedef struct wl_java_threads wl_java_threads;

wl_java_threads *wl_java_threads_new(wl_tasks *tasks, const wl_process *process, const wl_jvm *jvm,
                                     wl_jvm_flags flags);
void wl_java_threads_free(wl_java_threads *threads);

/* Asks for the name of a thread that is running, at most once a second. */
void wl_java_threads_see(wl_java_threads *threads, wl_thread *thread, uint64_t time_ns);

/* Renames those that were asked for, and those that have run too briefly for a sample. */
void wl_java_threads_rename(wl_java_threads *threads, uint64_t now_ns);
