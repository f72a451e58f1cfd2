/* total.c: the energy that the whole machine used. */
#include "analysis/energy/total.h"

#include "analysis/energy/energy_notes.h"

wl_energy_total wl_total_energy(const wl_profile *profile, const wl_query *query, wl_report *notes)
{
    g_autoptr(wl_budget) budget = wl_budget_new(profile, query);
    if (budget->is_estimated || (query->power_model && !budget->name))
        wl_note_power_model(notes, budget);
    if (budget->name)
        wl_note_energy_gap(notes, profile, query, budget);
    uint64_t energy_uj = budget->name ? budget->sum.energy_uj : WL_UNKNOWN;
    return (wl_energy_total){energy_uj, budget->sum.covered_ns, budget->basis,
                             g_steal_pointer(&budget->name)};
}
