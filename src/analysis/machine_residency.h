/* machine_residency.h: sleep states and frequencies, summed over all CPUs. */
#pragma once

#include "analysis/table.h"
#include "profile/query.h"

/* Adds the tables "sleep_states" and "frequencies". */
void wl_add_machine_residency(wl_report *report, const wl_profile *profile, const wl_query *query);
