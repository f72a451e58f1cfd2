/* runtime.h: one way for a process to generate code: a JVM, or a JIT that lists its code in files.
 *
 * A process has at most one. Its state is opened by `notice` or `inherit`, and closed a moment
 * after the process ends. Only the recorder's thread calls these. */
#pragma once

#include "collect/jit/jit.h"

#define WL_NO_HURRY UINT64_MAX

struct wl_runtime {
    /* Sees each executable mapping of a process, until it returns a state. That replaces the state
     * of a runtime that comes later in the table. */
    void *(*notice)(wl_jit *jit, wl_process *process, const wl_mapping_info *mapping,
                    wl_module *module);
    /* The state for a forked child, or NULL. May be NULL. */
    void *(*inherit)(void *parent_state, wl_process *child);
    /* The site at an address outside every binary, as of a sample's time; NULL if the runtime knows
     * nothing there. It lasts until the next call. */
    const wl_code_site *(*site_at)(void *state, uint64_t address, uint64_t time_ns);
    /* See wl_code_provider. A recording without stacks gives no registers but the pc. May be NULL
     * if no site has WL_RULE_RUNTIME. */
    wl_walk_status (*step)(void *state, const wl_step *step);
    /* Called before each of a thread's stacks is walked. May be NULL. */
    void (*see_thread)(void *state, wl_thread *thread, uint64_t time_ns);
    /* See wl_source.after_drain. */
    uint64_t (*after_drain)(void *state, uint64_t now_ns);
    /* The last chance to write to the capture. */
    void (*close)(void *state, uint64_t now_ns);
    /* Sees the executable mappings that follow the one that it noticed. May be NULL. */
    void (*see_mapping)(void *state, const wl_mapping_info *mapping, wl_module *module);
};

extern const wl_runtime wl_runtime_java;
extern const wl_runtime wl_runtime_listed;
