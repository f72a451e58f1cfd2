/* energy_notes.h: tells where the energy view's joules come from, and what they leave out. */
#pragma once

#include "analysis/energy/split.h"
#include "analysis/table.h"

/* These two are about the total alone. The first needs a budget that has a model. */
void wl_note_power_model(wl_report *report, const wl_budget *budget);
void wl_note_energy_gap(wl_report *report, const wl_profile *profile, const wl_query *query,
                        const wl_budget *budget);

/* All of the energy view's notes. `split` is NULL if there is no total. */
void wl_add_energy_notes(wl_report *report, const wl_profile *profile, const wl_query *query,
                         const wl_budget *budget, const wl_split *split);
