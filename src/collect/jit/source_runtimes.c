/* source_runtimes.c: finds the processes that generate code, and keeps a runtime for each. */
#include "collect/jit/runtime.h"

static const wl_runtime *const runtimes[] = {&wl_runtime_java, &wl_runtime_listed};

typedef struct {
    wl_jit *jit;
    GPtrArray *processes; /* those with a runtime, held */
    uint64_t now_ns;
} registry;

static void adopt(registry *self, wl_process *process, const wl_runtime *runtime, void *state)
{
    if (process->runtime)
        process->runtime->close(process->runtime_state, self->now_ns);
    else
        g_ptr_array_add(self->processes, wl_process_hold(process));
    process->runtime = runtime;
    process->runtime_state = state;
}

static void on_mapping(void *context, wl_process *process, const wl_mapping_info *mapping,
                       wl_module *module)
{
    registry *self = context;
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes) && runtimes[i] != process->runtime; i++) {
        void *state = runtimes[i]->notice(self->jit, process, mapping, module);
        if (state) {
            adopt(self, process, runtimes[i], state);
            return;
        }
    }
    if (process->runtime && process->runtime->see_mapping)
        process->runtime->see_mapping(process->runtime_state, mapping, module);
}

static void on_fork(void *context, const wl_process *parent, wl_process *child)
{
    const wl_runtime *runtime = parent->runtime;
    void *state =
        runtime && runtime->inherit ? runtime->inherit(parent->runtime_state, child) : NULL;
    if (state)
        adopt(context, child, runtime, state);
}

static void *open_registry(wl_recording *recording, GError **error G_GNUC_UNUSED)
{
    registry *self = g_new0(registry, 1);
    self->jit = wl_jit_new(recording);
    self->processes = g_ptr_array_new_with_free_func((GDestroyNotify)wl_process_release);
    wl_tasks_observe(recording->tasks, (wl_task_observer){on_mapping, on_fork, self});
    return self;
}

static uint64_t after_drain(void *state, uint64_t now_ns)
{
    registry *self = state;
    self->now_ns = now_ns;
    uint64_t nap_ns = WL_NO_HURRY;
    for (guint i = 0; i < self->processes->len; i++) {
        const wl_process *process = self->processes->pdata[i];
        uint64_t wanted_ns = process->runtime->after_drain(process->runtime_state, now_ns);
        if (process->live_threads)
            nap_ns = MIN(nap_ns, wanted_ns);
    }
    return nap_ns;
}

static void tick(void *state, uint64_t now_ns, bool is_last)
{
    registry *self = state;
    for (guint i = self->processes->len; i-- > 0;) {
        wl_process *process = self->processes->pdata[i];
        if (process->live_threads && !is_last)
            continue;
        process->runtime->close(process->runtime_state, now_ns);
        process->runtime = NULL;
        g_ptr_array_remove_index_fast(self->processes, i);
    }
}

static void close_registry(void *state)
{
    registry *self = state;
    tick(self, self->now_ns, true);
    wl_tasks_observe(wl_jit_recording(self->jit)->tasks, (wl_task_observer){0});
    g_ptr_array_unref(self->processes);
    wl_jit_free(self->jit);
    g_free(self);
}

static bool is_wanted(const wl_settings *settings)
{
    return settings->jit_names && (settings->cpu_sampling || settings->sleep_data);
}

const wl_source wl_source_runtimes = {"runtimes", is_wanted,      open_registry,
                                      tick,       close_registry, after_drain};
