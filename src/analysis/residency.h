/* residency.h: the time that tracks of one kind spent in each state. */
#pragma once

#include "profile/query.h"

typedef struct {
    uint32_t track, cpu;
    uint32_t state;  /* a text, or WL_NO_VALUE */
    uint32_t number; /* or WL_NO_VALUE */
    uint64_t time_ns;
    uint64_t entries; /* or WL_UNKNOWN */
} wl_state_time;

/* wl_state_time, in order of CPU, track and number, with no number first. */
GArray *wl_sum_states(const wl_profile *profile, const wl_query *query, wl_track_kind kind);

bool wl_state_is(const wl_profile *profile, const wl_state_time *sum, const char *state);
bool wl_has_track(const wl_profile *profile, wl_track_kind kind);

/* How many CPUs the query's filters leave, or WL_UNKNOWN. */
uint64_t wl_chosen_cpus(const wl_profile *profile, const wl_query *query);

/* A CPU's time at one frequency. */
typedef struct {
    uint32_t cpu;
    uint32_t freq_khz; /* or WL_NO_VALUE */
    uint64_t active_ns;
    uint64_t wall_ns;       /* idle time included; WL_UNKNOWN if only active time was measured */
    uint64_t all_active_ns; /* of this CPU */
    bool includes_idle;     /* nothing tells active from idle time, so active_ns has both */
} wl_frequency_time;

/* wl_frequency_time, in order of CPU and frequency. CPUs with no known frequency are left out. */
GArray *wl_sum_frequencies(const wl_profile *profile, const wl_query *query);
