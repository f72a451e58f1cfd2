/* trace_tasks.c: the threads and processes of an imported trace.
 *
 * A task is often mentioned before its name or its process is known, so records are written again
 * as more is learnt. */
#include "import/trace_tasks.h"

enum {
    NAME_BYTES = 64
};

typedef struct {
    uint32_t id, process, tid;
    uint32_t tgid; /* 0 while unknown; the thread then has a process to itself */
    char name[NAME_BYTES];
} task;

struct wl_trace_tasks {
    wl_sink sink;
    GHashTable *by_tid;    /* task */
    GHashTable *processes; /* their numbers, by tgid */
    uint32_t thread_count, process_count;
};

wl_trace_tasks *wl_trace_tasks_new(wl_sink sink)
{
    wl_trace_tasks *tasks = g_new0(wl_trace_tasks, 1);
    tasks->sink = sink;
    tasks->by_tid = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    tasks->processes = g_hash_table_new(NULL, NULL);
    return tasks;
}

void wl_trace_tasks_free(wl_trace_tasks *tasks)
{
    g_hash_table_unref(tasks->by_tid);
    g_hash_table_unref(tasks->processes);
    g_free(tasks);
}

static void write_task(const wl_trace_tasks *tasks, const task *thread)
{
    g_autofree char *name = thread->name[0] ? g_utf8_make_valid(thread->name, -1)
                                            : g_strdup_printf("[tid %u]", thread->tid);
    if (!thread->tgid || thread->tgid == thread->tid)
        WL_PUT(tasks->sink, PROCESS,
               .process = {thread->process, thread->tgid ? thread->tgid : WL_UNKNOWN, name, false});
    WL_PUT(tasks->sink, THREAD, .thread = {thread->id, thread->process, thread->tid, name});
}

/* The first thread that is known to be in a process brings its own number along. */
static void join_process(wl_trace_tasks *tasks, task *thread, uint32_t tgid)
{
    uint32_t known =
        GPOINTER_TO_UINT(g_hash_table_lookup(tasks->processes, GUINT_TO_POINTER(tgid)));
    thread->tgid = tgid;
    if (known) {
        thread->process = known;
        return;
    }
    if (!thread->process)
        thread->process = ++tasks->process_count;
    g_hash_table_insert(tasks->processes, GUINT_TO_POINTER(tgid),
                        GUINT_TO_POINTER(thread->process));
    /* A process is named after its main thread, which may never run. */
    g_autofree char *name = g_strdup_printf("[pid %u]", tgid);
    WL_PUT(tasks->sink, PROCESS, .process = {thread->process, tgid, name, false});
}

static task *learn(wl_trace_tasks *tasks, uint32_t tid, uint32_t tgid, const char *name,
                   bool may_rename)
{
    task *thread = g_hash_table_lookup(tasks->by_tid, GUINT_TO_POINTER(tid));
    /* In another process, it is another thread that was given the same number. */
    bool has_changed = !thread || (tgid && thread->tgid && tgid != thread->tgid);
    if (has_changed) {
        thread = g_new(task, 1);
        *thread = (task){.id = ++tasks->thread_count, .tid = tid};
        g_hash_table_insert(tasks->by_tid, GUINT_TO_POINTER(tid), thread);
    }
    if (tgid && !thread->tgid) {
        join_process(tasks, thread, tgid);
        has_changed = true;
    }
    if (!thread->process)
        thread->process = ++tasks->process_count;
    if (name && name[0] && (may_rename || !thread->name[0]) &&
        strncmp(name, thread->name, NAME_BYTES - 1) != 0) {
        g_strlcpy(thread->name, name, NAME_BYTES);
        has_changed = true;
    }
    if (has_changed)
        write_task(tasks, thread);
    return thread;
}

void wl_trace_tasks_describe(wl_trace_tasks *tasks, uint32_t tid, uint32_t tgid, const char *name)
{
    /* "<...>" and "<1234>" stand for a name that the kernel no longer had. */
    bool is_placeholder = name && name[0] == '<' && g_str_has_suffix(name, ">");
    if (tid)
        learn(tasks, tid, tgid, is_placeholder ? NULL : name, false);
}

wl_traced_task wl_trace_tasks_find(void *tasks, uint32_t tid, const char *name)
{
    return (wl_traced_task){.thread = tid ? learn(tasks, tid, 0, name, true)->id : 0};
}
