/* source.h: one kind of data that a recording can hold. Each source has a file source_NAME.c. */
#pragma once

#include "capture/registry.h"
#include "collect/events.h"
#include "collect/stacks.h"

/* What sources share. It all outlives them. */
typedef struct {
    const wl_machine *machine;
    const wl_settings *settings;
    const wl_target *target;
    wl_sink sink;
    wl_registry *names; /* numbers labels and tracks */
    wl_events *events;
    wl_modules *modules;
    wl_tasks *tasks;
    wl_stacks *stacks;
    wl_namer *namer;
    /* Events are open earlier, so that tasks are known; nothing before this time is stored. */
    uint64_t start_ns;
    bool is_start_held; /* a source that is not ready sets this in each drain */
    uint64_t poll_ns;   /* between ticks; a source may lower it while it opens */
    uint64_t samples;
    bool is_sampling, is_sampling_cycles;
    /* Set by the source that traces them, so that later ones need not poll for the same. */
    bool has_traced_idle, has_traced_frequency;
} wl_recording;

typedef struct {
    const char *name;
    bool (*is_wanted)(const wl_settings *settings);
    /* Requests its events. Returns its state, or NULL if the recording cannot do without it. */
    void *(*open)(wl_recording *recording, GError **error);
    /* Called at the start, about once a second, and at the end. All events up to `now_ns` have been
     * delivered, and what it writes now is in the file a moment later. May be NULL. */
    void (*tick)(void *state, uint64_t now_ns, bool is_last);
    void (*close)(void *state);
    /* Called whenever the rings have been read, also before the start. Returns the longest that the
     * recorder should now sleep. A source that has this only serves others. May be NULL. */
    uint64_t (*after_drain)(void *state, uint64_t now_ns);
} wl_source;

extern const wl_source wl_source_samples, wl_source_tracepoints, wl_source_own_wakeups,
    wl_source_cpu_counters, wl_source_meters, wl_source_platform, wl_source_runtimes;
