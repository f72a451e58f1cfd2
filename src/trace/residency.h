/* residency.h: one CPU's sleep state, frequency and running task, written as spans of time. */
#pragma once

#include "trace/scene.h"

#define WL_NOT_KNOWN UINT64_MAX

typedef struct {
    uint32_t label;
    bool is_polling; /* the CPU spins in it, and leaves it unprompted after a while */
} wl_sleep_state;

/* A value that has held since a time, and was written up to then. */
typedef struct {
    uint64_t value;
    uint64_t since_ns;
    bool is_fresh; /* it began at that time, and so counts as an entry */
} wl_held;

typedef struct {
    const wl_scene *scene;
    uint32_t cpu;
    uint32_t idle_track, frequency_track; /* 0 for one that is not written */
    uint32_t active_label, idle_label;
    GArray *states; /* wl_sleep_state by index */
    wl_held idle;   /* a state's index, or WL_IDLE_EXIT while active */
    wl_held freq_khz;
    wl_held tid;
    wl_traced_task task; /* that of `tid` */
} wl_residency;

void wl_residency_init(wl_residency *residency, const wl_scene *scene, uint32_t cpu);
void wl_residency_clear(wl_residency *residency);

void wl_residency_name_state(wl_residency *residency, uint32_t index, const char *name);
bool wl_residency_is_polling(const wl_residency *residency);

/* Gives each named state a row, even if it is never entered. */
void wl_residency_list_states(const wl_residency *residency);

void wl_residency_set_idle(wl_residency *residency, uint64_t now_ns, uint64_t state);
void wl_residency_set_frequency(wl_residency *residency, uint64_t now_ns, uint64_t freq_khz);
void wl_residency_set_task(wl_residency *residency, uint64_t now_ns, uint64_t tid,
                           const char *name);

/* Writes all three up to a time. */
void wl_residency_flush(wl_residency *residency, uint64_t now_ns);
