/* tracker.h: follows each CPU through a stream of trace events, live or imported, and writes what
 * they add up to: sleep states, frequencies, who ran, and the cause of each wake-up. */
#pragma once

#include "capture/registry.h"
#include "trace/tracepoints.h"

typedef struct {
    uint32_t thread; /* its number in the capture, or 0 if it is unknown */
    bool is_sampled; /* so its CPU time is recorded elsewhere */
    bool is_collector;
} wl_traced_task;

typedef struct {
    wl_sink sink;
    wl_registry *names;
    /* Looks a task up, and writes its records if it is new. `name` may be NULL. */
    wl_traced_task (*find_task)(void *context, uint32_t tid, const char *name);
    void *context;
    bool writes_sleep; /* sleep states and wake-ups */
    bool writes_frequency;
    bool owns_pmu;       /* we sample cycles, so the PMU's interrupts are ours */
    bool keeps_timeline; /* else only sums are written, at each flush */
} wl_tracker_options;

typedef struct wl_tracker wl_tracker;

wl_tracker *wl_tracker_new(const wl_tracker_options *options);
void wl_tracker_free(wl_tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_tracker, wl_tracker_free)

/* A CPU that no event will mention must be added, or it has no rows. Its state is unknown until an
 * event tells it. CPU numbers from WL_TRACKER_MAX_CPUS on are ignored. */
#define WL_TRACKER_MAX_CPUS 8192
void wl_tracker_add_cpu(wl_tracker *tracker, uint32_t cpu);

/* What a live machine can tell beforehand. A state that is not described is called "stateN". */
void wl_tracker_describe_state(wl_tracker *tracker, uint32_t cpu, uint32_t index, const char *name,
                               uint64_t target_residency_ns);
void wl_tracker_assume_active(wl_tracker *tracker, uint32_t cpu);
void wl_tracker_assume_frequency(wl_tracker *tracker, uint32_t cpu, uint64_t now_ns,
                                 uint32_t freq_khz);

/* Events before this call, or before that time, only set the scene. */
void wl_tracker_begin(wl_tracker *tracker, uint64_t start_ns);

/* Events must come in time order. */
void wl_tracker_take(wl_tracker *tracker, const wl_trace_event *event);

/* A CPU's events were lost since its last one, so that its state is unknown again. */
void wl_tracker_lose(wl_tracker *tracker, uint32_t cpu);

/* The same for a CPU that went offline, which leaves the others as they are. */
void wl_tracker_remove_cpu(wl_tracker *tracker, uint32_t cpu);

/* Writes everything up to a time that no event so far is later than. */
void wl_tracker_flush(wl_tracker *tracker, uint64_t now_ns, bool is_last);
