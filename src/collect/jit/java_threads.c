/* java_threads.c: gives a JVM's threads their whole names. */
#include "collect/jit/java_threads.h"

#include "hotspot/threads.h"
#include "platform/clock.h"

#define RETRY_NS (50 * WL_NS_PER_MS)
#define SWEEP_NS (250 * WL_NS_PER_MS)

enum {
    LIST_COST_SHARE = 500 /* reading the list of threads may take a five-hundredth of the time */
};

/* The JVM's own threads are not in its list. */
static const char *const long_names[] = {"VM Periodic Task Thread", "G1 Young RemSet Sampling",
                                         "Shenandoah GC Threads",   "Shenandoah Control Thread",
                                         "StringDedupThread",       "JFR Thread Sampler"};

struct wl_java_threads {
    wl_tasks *tasks;
    const wl_process *process;
    wl_jvm_threads *jvm_threads;
    GPtrArray *waiting;  /* held */
    uint64_t allowed_ns; /* when the list may be read again */
    uint64_t swept_ns;   /* the last look for threads without samples */
};

wl_java_threads *wl_java_threads_new(wl_tasks *tasks, const wl_process *process, const wl_jvm *jvm,
                                     wl_jvm_flags flags)
{
    wl_java_threads *threads = g_new(wl_java_threads, 1);
    *threads = (wl_java_threads){tasks,
                                 process,
                                 wl_jvm_threads_new(jvm, flags),
                                 g_ptr_array_new_with_free_func((GDestroyNotify)wl_thread_release),
                                 0,
                                 0};
    return threads;
}

void wl_java_threads_free(wl_java_threads *threads)
{
    g_ptr_array_unref(threads->waiting);
    wl_jvm_threads_free(threads->jvm_threads);
    g_free(threads);
}

void wl_java_threads_see(wl_java_threads *threads, wl_thread *thread, uint64_t time_ns)
{
    if (thread->named_ns && time_ns < thread->named_ns + WL_NS_PER_S)
        return;
    thread->named_ns = time_ns;
    g_ptr_array_add(threads->waiting, wl_thread_hold(thread));
}

static void complete_own_name(const wl_java_threads *threads, wl_thread *thread)
{
    for (size_t i = 0; i < G_N_ELEMENTS(long_names); i++)
        if (strlen(thread->name) == WL_KERNEL_NAME_LENGTH &&
            g_str_has_prefix(long_names[i], thread->name))
            wl_tasks_rename(threads->tasks, thread, long_names[i]);
}

static void rename_thread(const wl_java_threads *threads, wl_thread *thread)
{
    g_autofree char *name =
        wl_jvm_thread_name(threads->jvm_threads, wl_procfs_inner_id(thread->tid));
    /* When main returns, its thread attaches again under this name to wait for the others. */
    if (name && strcmp(name, "DestroyJavaVM") != 0)
        wl_tasks_rename(threads->tasks, thread, name);
    else
        complete_own_name(threads, thread);
    if (!name && thread->named_ns > WL_NS_PER_S)
        thread->named_ns -= WL_NS_PER_S - RETRY_NS; /* it may be too young to have one */
}

static void see_if_unsampled(void *context, wl_thread *thread)
{
    wl_java_threads *threads = context;
    if (thread->process == threads->process && !thread->named_ns &&
        (thread->number || thread->account.last_ns) &&
        strlen(thread->name) == WL_KERNEL_NAME_LENGTH)
        wl_java_threads_see(threads, thread, threads->swept_ns);
}

void wl_java_threads_rename(wl_java_threads *threads, uint64_t now_ns)
{
    if (now_ns > threads->swept_ns + SWEEP_NS) {
        threads->swept_ns = now_ns;
        wl_tasks_each_thread(threads->tasks, see_if_unsampled, threads);
    }
    if (!threads->waiting->len || now_ns < threads->allowed_ns)
        return;
    uint64_t before_ns = wl_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    wl_jvm_threads_update(threads->jvm_threads);
    threads->allowed_ns =
        now_ns + (wl_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns) * LIST_COST_SHARE;
    for (guint i = 0; i < threads->waiting->len; i++)
        rename_thread(threads, threads->waiting->pdata[i]);
    g_ptr_array_set_size(threads->waiting, 0);
}
