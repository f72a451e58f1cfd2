/* energy_notes.c: tells where the energy view's joules come from, and what they leave out. */
#include "analysis/energy/energy_notes.h"

#define LEAST_NOTED_S 0.005
#define LEAST_GAP 0.02 /* of the run; the first reading always comes a little late */

static void note_no_total(wl_report *report, const wl_budget *budget)
{
    if (budget->model)
        return; /* its own note tells why */
    wl_report_add_note(
        report, true, "no-meter",
        "%s, so there are no joules to share out. Record with '-a energy' on a machine that has a "
        "meter ('wattline doctor' tells), or estimate them with --power-model FILE.",
        budget->meters->len ? "These meters cover only a small part of the machine"
                            : "No energy meter was read in this time");
}

static void note_model_gaps(wl_report *report, const wl_estimate *estimate)
{
    if (estimate->unknown_frequency_s > LEAST_NOTED_S)
        wl_report_add_note(
            report, true, "model-unknown-frequency",
            "The frequency is unknown for %.3g s of busy time, which is charged half "
            "way between the model's slowest and fastest. The estimate may be off "
            "by %.3g J either way; 'wattline report frequency' tells more.",
            estimate->unknown_frequency_s, estimate->doubt_j);
    if (estimate->off_table_s > LEAST_NOTED_S)
        wl_report_add_note(
            report, true, "model-off-table",
            "For %.3g s of busy time the frequency is outside the model's range, and "
            "the nearest value is used. Check that the model is this machine's.",
            estimate->off_table_s);
    if (estimate->unknown_state_s > LEAST_NOTED_S)
        wl_report_add_note(report, true, "model-unknown-state",
                           "The estimate leaves out %.3g s of core time in which a CPU's state is "
                           "unknown. Use --time to look at the rest alone.",
                           estimate->unknown_state_s);
    if (estimate->unknown_idle_s > LEAST_NOTED_S)
        wl_report_add_note(report, true, "model-unknown-idle",
                           "The estimate leaves out %.3g s in sleep states that the model does not "
                           "name. Add those of 'wattline report idle', or a plain idle-w.",
                           estimate->unknown_idle_s);
    if (estimate->cpus_left_out)
        wl_report_add_note(report, true, "model-lacks-cpus",
                           "The estimate leaves out %u of the CPUs, which the model does not "
                           "describe. Check that the model is this machine's.",
                           estimate->cpus_left_out);
    if (estimate->cpus_unseen)
        wl_report_add_note(
            report, true, "model-unseen-cpus",
            "The estimate leaves out %u of the CPUs, whose states were not recorded.",
            estimate->cpus_unseen);
}

void wl_note_power_model(wl_report *report, const wl_budget *budget)
{
    const wl_power_model *model = budget->model;
    if (!budget->estimate->slices->len) {
        wl_report_add_note(
            report, true, "model-no-states",
            "The model '%s' gives no joules, because no CPU that it describes has "
            "recorded sleep states in this time. Record with '-a energy' or '-a sleep'.",
            model->name);
        return;
    }
    wl_report_add_note(report, false, "energy-estimated",
                       budget->is_estimated ? "All joules are estimated from '%s', not measured. %s"
                                            : "The row '%s' is estimated, and not in the total. %s",
                       model->name,
                       model->caveat ? model->caveat : "They are as good as its values.");
    note_model_gaps(report, budget->estimate);
}

void wl_note_energy_gap(wl_report *report, const wl_profile *profile, const wl_query *query,
                        const wl_budget *budget)
{
    double elapsed_s = (double)wl_query_elapsed_ns(query, profile) / 1e9;
    double covered_s = (double)budget->sum.covered_ns / 1e9;
    if (elapsed_s - covered_s > MAX(elapsed_s * LEAST_GAP, LEAST_NOTED_S))
        wl_report_add_note(report, true, "energy-gap",
                           "The total is for %.3g s of the %.3g s, since nothing is known of the "
                           "rest. Work in that time has no joules.",
                           covered_s, elapsed_s);
}

static void note_split(wl_report *report, const wl_split *split)
{
    if (split->method == WL_SPLIT_BY_FIT)
        wl_report_add_note(report, false, "energy-fitted",
                           "Power fits %.3g W when idle plus %.3g W for each busy core. [idle] is "
                           "the first, for the whole run; the rest is shared by CPU time.",
                           split->idle_w, split->core_w);
    else if (split->method == WL_SPLIT_BY_TIME && split->knows_idle)
        wl_report_add_note(
            report, false, "energy-by-time",
            "Energy is shared by core time, as if an idle core drew as much as a busy "
            "one, because this run does not show how power follows load. To tell "
            "them apart, record some idle seconds beside the work.");
    else if (split->method == WL_SPLIT_BY_TIME)
        wl_report_add_note(report, false, "energy-by-time",
                           "Energy is shared by core time. No sleep states were recorded, so idle "
                           "time is within [unattributed]; '-a energy' as root records them.");
}

void wl_add_energy_notes(wl_report *report, const wl_profile *profile, const wl_query *query,
                         const wl_budget *budget, const wl_split *split)
{
    if (budget->scope)
        wl_report_add_note(report, false, "energy-meter", "The total is %s, which covers %s.",
                           budget->name, budget->scope);
    if (budget->model)
        wl_note_power_model(report, budget);
    if (!split) {
        note_no_total(report, budget);
        return;
    }
    wl_note_energy_gap(report, profile, query, budget);
    note_split(report, split);
    if (query->filters->len)
        wl_report_add_note(report, false, "energy-filtered",
                           "Shares are of the whole total, which the filters do not narrow.");
}
