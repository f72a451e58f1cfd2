/* estimate.h: applies a power model to the recorded sleep states and frequencies. */
#pragma once

#include "analysis/energy/model.h"
#include "analysis/energy/slices.h"

typedef struct {
    GArray *slices; /* wl_slice; none if no state of a CPU in the model is known */
    /* Times are sums over the CPUs. */
    double unknown_state_s;     /* not charged */
    double unknown_idle_s;      /* in a state that the model leaves out; not charged */
    double unknown_frequency_s; /* busy; charged half way between the least and the most power */
    double doubt_j;             /* how far off that can be */
    double off_table_s;         /* busy at a frequency outside the model's; charged the nearest */
    guint cpus_left_out;        /* recorded, but not in the model */
    guint cpus_unseen;          /* on the machine, but with no recorded state */
    /* Private. */
    wl_index *cpus;
    GArray *busy; /* for each slice, for each CPU */
} wl_estimate;

wl_estimate *wl_estimate_new(const wl_profile *profile, const wl_query *query,
                             const wl_power_model *model);
void wl_estimate_free(wl_estimate *estimate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_estimate, wl_estimate_free)

/* What a CPU drew while it was busy in a slice. WL_NO_VALUE gives the mean of them all. */
double wl_estimate_busy_watts(const wl_estimate *estimate, guint slice, uint32_t cpu);
