/* budget.h: each meter's energy, and which of them make up the machine's total. */
#pragma once

#include "analysis/energy/estimate.h"

typedef struct {
    const char *name, *role;
    const char *basis; /* "measured" or "estimated" */
    GArray *slices;    /* wl_slice */
    wl_slices_sum sum;
    bool is_in_total;
} wl_budget_meter;

typedef struct {
    GArray *meters;    /* wl_budget_meter: those with energy in the time range, and the model */
    GArray *slices;    /* of the total; none if it is unknown */
    wl_slices_sum sum; /* of those */
    char *name;        /* what the total is the sum of; NULL if it is unknown */
    const char *scope; /* what that covers, in words */
    const char *basis;
    const wl_power_model *model; /* the user's, else the kernel's if there is no meter, or NULL */
    wl_estimate *estimate;       /* of that model */
    bool is_estimated;           /* the total is that estimate */
    wl_power_model *kernel_model;
} wl_budget;

/* Borrows both. */
wl_budget *wl_budget_new(const wl_profile *profile, const wl_query *query);
void wl_budget_free(wl_budget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_budget, wl_budget_free)

static inline wl_budget_meter *wl_budget_meter_at(const wl_budget *budget, guint index)
{
    return &g_array_index(budget->meters, wl_budget_meter, index);
}
