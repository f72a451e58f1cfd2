/* tasks.h: the processes and threads of a recording, kept in step with the kernel's records. */
#pragma once

#include "collect/address_space.h"
#include "collect/ring.h"

#define WL_KERNEL_NAME_LENGTH 15 /* it cuts longer names */

typedef struct wl_runtime wl_runtime; /* see jit/runtime.h */

typedef struct {
    uint32_t number; /* 0 until its record is written */
    uint32_t pid;
    char *name;
    GArray *mappings; /* wl_mapping */
    bool is_target;   /* what the user asked about, or a descendant of it */
    bool awaits_executable;
    guint live_threads;
    const wl_runtime *runtime; /* what generates its code, or NULL */
    void *runtime_state;
} wl_process;

/* A thread's CPU time; cpu_ledger.c keeps it. */
typedef struct {
    uint64_t cpus; /* a bit for each that it has run on */
    uint32_t last_cpu;
    uint64_t first_ns, last_ns; /* when it ran */
    int64_t unsampled_ns;
    bool is_listed;
} wl_cpu_account;

typedef struct {
    uint32_t number; /* 0 until its record is written */
    uint32_t tid;
    char *name;
    wl_process *process;
    bool is_in_exec; /* its old user stack is gone, and the new program has not been seen to run */
    bool is_asleep;
    bool has_exited;
    uint64_t stack_hole; /* where a copy of its stack last stopped short */
    uint64_t named_ns;   /* when its runtime was last asked for its name; 0 after a renaming */
    wl_cpu_account account;
} wl_thread;

typedef struct wl_tasks wl_tasks;

/* `target_pid` is 0 when every process is a target. */
wl_tasks *wl_tasks_new(wl_sink sink, wl_modules *modules, uint32_t target_pid);
void wl_tasks_free(wl_tasks *tasks);

/* Told of each executable mapping once the process has it, and of each new process that got its
 * parent's. */
typedef struct {
    void (*on_mapping)(void *context, wl_process *process, const wl_mapping_info *mapping,
                       wl_module *module);
    void (*on_fork)(void *context, const wl_process *parent, wl_process *child);
    void *context;
} wl_task_observer;

void wl_tasks_observe(wl_tasks *tasks, wl_task_observer observer);

/* Learns of a process that is already running, and of its threads, from /proc. */
void wl_tasks_scan(wl_tasks *tasks, uint32_t pid);

/* Takes a fork, exit, comm or mmap record. */
void wl_tasks_update(wl_tasks *tasks, const wl_perf_record *record);

/* A thread lasts until the second wl_tasks_reap after its exit, or for as long as it is held. */
wl_thread *wl_tasks_thread(wl_tasks *tasks, uint32_t pid, uint32_t tid);
wl_thread *wl_tasks_find(const wl_tasks *tasks, uint32_t tid);
/* `visit` must not add or remove any. */
void wl_tasks_each_thread(const wl_tasks *tasks, void (*visit)(void *context, wl_thread *thread),
                          void *context);
wl_thread *wl_thread_hold(wl_thread *thread);
void wl_thread_release(wl_thread *thread);
wl_process *wl_process_hold(wl_process *process);
void wl_process_release(wl_process *process);

void wl_tasks_rename(wl_tasks *tasks, wl_thread *thread, const char *name);

/* The thread's number in the capture; writes its record the first time. */
uint32_t wl_tasks_number(wl_tasks *tasks, wl_thread *thread);

void wl_tasks_reap(wl_tasks *tasks);
