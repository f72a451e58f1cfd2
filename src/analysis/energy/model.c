/* model.c: builds a power model, and looks values up in it. */
#include "analysis/energy/model.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

#define MOST_AMOUNT 1e9

static void clear_state(void *state)
{
    g_free(((wl_state_power *)state)->name);
}

static void free_group(void *data)
{
    wl_cpu_group *group = data;
    g_array_unref(group->cpus);
    g_array_unref(group->points);
    g_array_unref(group->states);
    g_free(group);
}

wl_power_model *wl_power_model_new(const char *name)
{
    wl_power_model *model = g_new0(wl_power_model, 1);
    model->name = g_strdup(name);
    model->groups = g_ptr_array_new_with_free_func(free_group);
    return model;
}

void wl_power_model_free(wl_power_model *model)
{
    g_ptr_array_unref(model->groups);
    g_free(model->caveat);
    g_free(model->name);
    g_free(model);
}

wl_cpu_group *wl_power_model_add_group(wl_power_model *model)
{
    wl_cpu_group *group = g_new(wl_cpu_group, 1);
    *group = (wl_cpu_group){.cpus = g_array_new(FALSE, FALSE, sizeof(wl_cpu_range)),
                            .points = g_array_new(FALSE, FALSE, sizeof(wl_power_point)),
                            .states = g_array_new(FALSE, FALSE, sizeof(wl_state_power)),
                            .idle_w = NAN};
    g_array_set_clear_func(group->states, clear_state);
    g_ptr_array_add(model->groups, group);
    return group;
}

/* The first point that is at least that fast, or the number of points. */
static guint position_of(const wl_cpu_group *group, uint32_t khz)
{
    guint at = 0;
    while (at < group->points->len && g_array_index(group->points, wl_power_point, at).khz < khz)
        at++;
    return at;
}

bool wl_cpu_group_add_point(wl_cpu_group *group, wl_power_point point)
{
    guint at = position_of(group, point.khz);
    if (at < group->points->len &&
        g_array_index(group->points, wl_power_point, at).khz == point.khz)
        return false;
    g_array_insert_val(group->points, at, point);
    return true;
}

bool wl_parse_amount(const char *text, const char *what, double *amount, GError **error)
{
    char *end = NULL;
    *amount = g_ascii_strtod(text, &end);
    if (end != text && end[strspn(end, " \t\n")] == '\0' && *amount >= 0 && *amount <= MOST_AMOUNT)
        return true;
    g_autofree char *shown = g_strstrip(g_strdelimit(g_strdup(text), "\n\t", ' '));
    return wl_fail(error, WL_ERROR_FORMAT,
                   "%s is '%s'; write a number that is not negative, with a decimal point and no "
                   "unit, as in 0.25",
                   what, shown);
}

int wl_power_model_group_of(const wl_power_model *model, uint32_t cpu)
{
    int rest = -1;
    for (guint i = 0; i < model->groups->len; i++) {
        const GArray *cpus = ((const wl_cpu_group *)model->groups->pdata[i])->cpus;
        if (!cpus->len)
            rest = (int)i;
        for (guint at = 0; at < cpus->len; at++) {
            const wl_cpu_range *range = &g_array_index(cpus, wl_cpu_range, at);
            if (range->first <= cpu && cpu <= range->last)
                return (int)i;
        }
    }
    return rest;
}

double wl_busy_watts(const wl_cpu_group *group, uint32_t khz)
{
    guint at = position_of(group, khz);
    guint count = group->points->len;
    const wl_power_point *above = &g_array_index(group->points, wl_power_point, MIN(at, count - 1));
    if (at == 0 || at == count)
        return above->watts;
    const wl_power_point *below = above - 1;
    return below->watts +
           (above->watts - below->watts) * (khz - below->khz) / (above->khz - below->khz);
}

double wl_idle_watts(const wl_cpu_group *group, const char *state)
{
    for (guint i = 0; state && i < group->states->len; i++) {
        const wl_state_power *known = &g_array_index(group->states, wl_state_power, i);
        if (g_ascii_strcasecmp(known->name, state) == 0)
            return known->watts;
    }
    return group->idle_w;
}
