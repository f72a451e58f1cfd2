/* tasks.c: the processes and threads of a recording. */
#include "collect/tasks.h"

enum {
    BUILD_ID_ROOM = 20,
};

struct wl_tasks {
    wl_sink sink;
    wl_modules *modules;
    uint32_t target_pid;
    GHashTable *processes; /* by pid */
    GHashTable *threads;   /* by tid */
    /* A thread runs on for a moment after its exit record, so it is forgotten a round later. */
    GPtrArray *exited, *exited_earlier;
    uint32_t numbered_processes, numbered_threads;
    wl_task_observer observer;
};

static void clear_process(void *pointer)
{
    wl_process *process = pointer;
    g_free(process->name);
    g_array_unref(process->mappings);
}

wl_process *wl_process_hold(wl_process *process)
{
    return g_rc_box_acquire(process);
}

void wl_process_release(wl_process *process)
{
    g_rc_box_release_full(process, clear_process);
}

static void clear_thread(void *pointer)
{
    wl_thread *thread = pointer;
    g_free(thread->name);
    wl_process_release(thread->process);
}

wl_thread *wl_thread_hold(wl_thread *thread)
{
    return g_rc_box_acquire(thread);
}

void wl_thread_release(wl_thread *thread)
{
    g_rc_box_release_full(thread, clear_thread);
}

wl_tasks *wl_tasks_new(wl_sink sink, wl_modules *modules, uint32_t target_pid)
{
    wl_tasks *tasks = g_new0(wl_tasks, 1);
    tasks->sink = sink;
    tasks->modules = modules;
    tasks->target_pid = target_pid;
    tasks->processes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)wl_process_release);
    tasks->threads = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)wl_thread_release);
    tasks->exited = g_ptr_array_new_with_free_func((GDestroyNotify)wl_thread_release);
    tasks->exited_earlier = g_ptr_array_new_with_free_func((GDestroyNotify)wl_thread_release);
    return tasks;
}

void wl_tasks_free(wl_tasks *tasks)
{
    g_ptr_array_unref(tasks->exited_earlier);
    g_ptr_array_unref(tasks->exited);
    g_hash_table_unref(tasks->threads);
    g_hash_table_unref(tasks->processes);
    g_free(tasks);
}

void wl_tasks_observe(wl_tasks *tasks, wl_task_observer observer)
{
    tasks->observer = observer;
}

static wl_process *find_process(const wl_tasks *tasks, uint32_t pid)
{
    return g_hash_table_lookup(tasks->processes, GUINT_TO_POINTER(pid));
}

wl_thread *wl_tasks_find(const wl_tasks *tasks, uint32_t tid)
{
    return g_hash_table_lookup(tasks->threads, GUINT_TO_POINTER(tid));
}

void wl_tasks_each_thread(const wl_tasks *tasks, void (*visit)(void *context, wl_thread *thread),
                          void *context)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, tasks->threads);
    for (void *thread = NULL; g_hash_table_iter_next(&each, NULL, &thread);)
        visit(context, thread);
}

static wl_process *add_process(wl_tasks *tasks, uint32_t pid, const char *name, bool is_target)
{
    wl_process *process = g_rc_box_new0(wl_process);
    process->pid = pid;
    process->name = g_strdup(name);
    process->mappings = g_array_new(FALSE, FALSE, sizeof(wl_mapping));
    process->is_target = is_target || !tasks->target_pid || pid == tasks->target_pid;
    g_hash_table_insert(tasks->processes, GUINT_TO_POINTER(pid), process);
    return process;
}

static void mark_exited(wl_tasks *tasks, wl_thread *thread)
{
    if (!thread || thread->has_exited)
        return;
    thread->has_exited = true;
    thread->process->live_threads--;
    g_ptr_array_add(tasks->exited, wl_thread_hold(thread));
}

static wl_thread *add_thread(wl_tasks *tasks, wl_process *process, uint32_t tid, const char *name)
{
    mark_exited(tasks, wl_tasks_find(tasks, tid));
    wl_thread *thread = g_rc_box_new0(wl_thread);
    thread->tid = tid;
    thread->name = g_strdup(name);
    thread->process = wl_process_hold(process);
    process->live_threads++;
    g_hash_table_insert(tasks->threads, GUINT_TO_POINTER(tid), thread);
    return thread;
}

static void write_process(const wl_tasks *tasks, const wl_process *process)
{
    if (process->number)
        WL_PUT(tasks->sink, PROCESS,
               .process = {process->number, process->pid == UINT32_MAX ? WL_UNKNOWN : process->pid,
                           process->name, !process->is_target});
}

static void write_thread(const wl_tasks *tasks, const wl_thread *thread)
{
    if (thread->number)
        WL_PUT(tasks->sink, THREAD,
               .thread = {thread->number, thread->process->number,
                          thread->tid == UINT32_MAX ? WL_UNKNOWN : thread->tid, thread->name});
}

uint32_t wl_tasks_number(wl_tasks *tasks, wl_thread *thread)
{
    if (!thread->process->number) {
        thread->process->number = ++tasks->numbered_processes;
        write_process(tasks, thread->process);
    }
    if (!thread->number) {
        thread->number = ++tasks->numbered_threads;
        write_thread(tasks, thread);
    }
    return thread->number;
}

static void replace_name(char **name, const char *text)
{
    g_free(*name);
    *name = g_strdup(text);
}

void wl_tasks_rename(wl_tasks *tasks, wl_thread *thread, const char *name)
{
    if (strcmp(thread->name, name) == 0)
        return;
    replace_name(&thread->name, name);
    write_thread(tasks, thread);
}

/* The kernel cuts names short; the first file that a process maps tells the rest. */
static void complete_name(wl_tasks *tasks, wl_process *process, const char *executable)
{
    const char *name = strrchr(executable, '/');
    if (!name || strlen(process->name) != WL_KERNEL_NAME_LENGTH ||
        !g_str_has_prefix(++name, process->name))
        return;
    wl_thread *main_thread = wl_tasks_find(tasks, process->pid);
    if (main_thread && strcmp(main_thread->name, process->name) == 0)
        wl_tasks_rename(tasks, main_thread, name);
    replace_name(&process->name, name);
    write_process(tasks, process);
}

typedef struct {
    wl_tasks *tasks;
    wl_process *process;
} mapping_owner;

static void add_mapping(void *context, const wl_mapping_info *info)
{
    const mapping_owner *owner = context;
    wl_process *process = owner->process;
    wl_module *module = wl_modules_for_mapping(owner->tasks->modules, process->pid, info);
    uint64_t offset = wl_module_has_image(module) ? info->offset : info->start;
    wl_address_space_map(process->mappings, (wl_mapping){info->start, info->end, offset, module});
    if (process->awaits_executable)
        complete_name(owner->tasks, process, wl_module_path(module));
    process->awaits_executable = false;
    const wl_task_observer *observer = &owner->tasks->observer;
    if (observer->on_mapping)
        observer->on_mapping(observer->context, process, info, module);
}

static wl_process *process_of(wl_tasks *tasks, uint32_t pid)
{
    wl_process *process = find_process(tasks, pid);
    if (process)
        return process;
    g_autofree char *name = wl_procfs_thread_name(pid, pid);
    process = add_process(tasks, pid, name ? name : "[unknown]", false);
    process->awaits_executable = true;
    wl_procfs_mappings(pid, add_mapping, &(mapping_owner){tasks, process});
    return process;
}

wl_thread *wl_tasks_thread(wl_tasks *tasks, uint32_t pid, uint32_t tid)
{
    wl_thread *thread = wl_tasks_find(tasks, tid);
    if (thread)
        return thread;
    wl_process *process = process_of(tasks, pid);
    g_autofree char *name = tid == pid ? NULL : wl_procfs_thread_name(pid, tid);
    return add_thread(tasks, process, tid, name ? name : process->name);
}

void wl_tasks_scan(wl_tasks *tasks, uint32_t pid)
{
    g_autoptr(GArray) tids = wl_procfs_threads(pid);
    for (guint i = 0; i < tids->len; i++)
        wl_tasks_thread(tasks, pid, g_array_index(tids, uint32_t, i));
}

static void on_fork(wl_tasks *tasks, wl_cursor body)
{
    uint32_t pid = wl_cursor_u32(&body);
    uint32_t parent_pid = wl_cursor_u32(&body);
    uint32_t tid = wl_cursor_u32(&body);
    uint32_t parent_tid = wl_cursor_u32(&body);
    wl_thread *parent = wl_thread_hold(wl_tasks_thread(tasks, parent_pid, parent_tid));
    wl_process *process = parent->process;
    if (pid != parent_pid) {
        process = add_process(tasks, pid, parent->process->name, parent->process->is_target);
        g_array_append_vals(process->mappings, parent->process->mappings->data,
                            parent->process->mappings->len);
        if (tasks->observer.on_fork)
            tasks->observer.on_fork(tasks->observer.context, parent->process, process);
    }
    add_thread(tasks, process, tid, parent->name);
    wl_thread_release(parent);
}

static void on_exec(wl_tasks *tasks, uint32_t pid, uint32_t tid, const char *name)
{
    const wl_process *before = find_process(tasks, pid);
    wl_process *process = add_process(tasks, pid, name, before && before->is_target);
    process->awaits_executable = true;
    add_thread(tasks, process, tid, name)->is_in_exec = true;
}

static void on_comm(wl_tasks *tasks, wl_cursor body, uint16_t misc)
{
    uint32_t pid = wl_cursor_u32(&body);
    uint32_t tid = wl_cursor_u32(&body);
    const char *name = wl_cursor_string(&body);
    if (misc & PERF_RECORD_MISC_COMM_EXEC) {
        on_exec(tasks, pid, tid, name);
        return;
    }
    wl_thread *thread = wl_tasks_thread(tasks, pid, tid);
    wl_tasks_rename(tasks, thread, name);
    thread->named_ns = 0;
    if (pid == tid) {
        replace_name(&thread->process->name, name);
        write_process(tasks, thread->process);
    }
}

static void on_mmap(wl_tasks *tasks, wl_cursor body, uint16_t misc)
{
    uint32_t pid = wl_cursor_u32(&body);
    uint32_t tid = wl_cursor_u32(&body);
    wl_mapping_info info = {.start = wl_cursor_u64(&body), .build_id = "", .is_new = true};
    info.end = info.start + wl_cursor_u64(&body);
    info.offset = wl_cursor_u64(&body);
    g_autofree char *build_id = NULL;
    if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
        size_t size = wl_cursor_u32(&body) & 0xff;
        wl_bytes bytes = wl_cursor_bytes(&body, BUILD_ID_ROOM);
        build_id = wl_build_id_to_text(bytes.data, MIN(size, bytes.size));
        info.build_id = build_id;
    } else {
        wl_cursor_u64(&body); /* device */
        info.inode = wl_cursor_u64(&body);
        wl_cursor_u64(&body); /* generation */
    }
    wl_cursor_u64(&body); /* protection and flags */
    info.path = wl_cursor_string(&body);
    if (!body.failed && info.end > info.start)
        add_mapping(&(mapping_owner){tasks, wl_tasks_thread(tasks, pid, tid)->process}, &info);
}

void wl_tasks_update(wl_tasks *tasks, const wl_perf_record *record)
{
    if (record->type == PERF_RECORD_FORK)
        on_fork(tasks, record->body);
    else if (record->type == PERF_RECORD_COMM)
        on_comm(tasks, record->body, record->misc);
    else if (record->type == PERF_RECORD_MMAP2)
        on_mmap(tasks, record->body, record->misc);
    else if (record->type == PERF_RECORD_EXIT)
        mark_exited(tasks, wl_tasks_find(tasks, record->tid));
}

void wl_tasks_reap(wl_tasks *tasks)
{
    GPtrArray *due = tasks->exited_earlier;
    for (guint i = 0; i < due->len; i++) {
        const wl_thread *thread = due->pdata[i];
        const wl_process *process = thread->process;
        if (process->live_threads == 0 && find_process(tasks, process->pid) == process)
            g_hash_table_remove(tasks->processes, GUINT_TO_POINTER(process->pid));
        if (wl_tasks_find(tasks, thread->tid) == thread)
            g_hash_table_remove(tasks->threads, GUINT_TO_POINTER(thread->tid));
    }
    g_ptr_array_set_size(due, 0);
    tasks->exited_earlier = tasks->exited;
    tasks->exited = due;
}
