/* total.h: the energy that the whole machine used. */
#pragma once

#include "analysis/table.h"
#include "profile/query.h"

typedef struct {
    uint64_t energy_uj;  /* WL_UNKNOWN with no meter and no model */
    uint64_t covered_ns; /* the time that it is for, which a gap in the readings shortens */
    const char *basis;   /* "measured" or "estimated"; NULL if unknown */
    char *meter;         /* what it is the sum of; NULL if unknown. The caller frees it. */
} wl_energy_total;

/* Honours the query's time range and power model, and notes what the total leaves out. It also
 * works on a digest. */
wl_energy_total wl_total_energy(const wl_profile *profile, const wl_query *query, wl_report *notes);
