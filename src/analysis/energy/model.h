/* model.h: a power model: what the CPUs draw in each state. docs/meters.md has its file formats. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t first, last;
} wl_cpu_range;

typedef struct {
    uint32_t khz;
    double watts;
} wl_power_point;

typedef struct {
    char *name;
    double watts;
} wl_state_power;

/* CPUs that draw alike. */
typedef struct {
    GArray *cpus;     /* wl_cpu_range; empty for all those that no other group has */
    GArray *points;   /* wl_power_point: one busy CPU. In order; just one means at any frequency */
    GArray *states;   /* wl_state_power: one idle CPU */
    double idle_w;    /* in any other idle state; NAN if the model does not say */
    double cluster_w; /* once, while any of them is busy */
} wl_cpu_group;

typedef struct wl_power_model {
    char *name;
    double base_w;     /* always */
    double awake_w;    /* once, while any CPU is busy */
    GPtrArray *groups; /* wl_cpu_group */
    char *caveat;      /* sentences for a note; may be NULL */
} wl_power_model;

wl_power_model *wl_power_model_new(const char *name);
void wl_power_model_free(wl_power_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_power_model, wl_power_model_free)

/* These read the text of a file. An error does not name the file. */
wl_power_model *wl_parse_key_model(const char *name, const char *text, GError **error);
wl_power_model *wl_parse_android_model(const char *name, const char *text, GError **error);

/* The model owns the group. */
wl_cpu_group *wl_power_model_add_group(wl_power_model *model);

/* Fails if the group has that frequency already. */
bool wl_cpu_group_add_point(wl_cpu_group *group, wl_power_point point);

/* Reads a number that is not negative. `what` says where it stands, for the error. */
bool wl_parse_amount(const char *text, const char *what, double *amount, GError **error);

/* The position of a CPU's group, or -1. */
int wl_power_model_group_of(const wl_power_model *model, uint32_t cpu);

/* Between two points it interpolates, and beyond them it gives the nearest. */
double wl_busy_watts(const wl_cpu_group *group, uint32_t khz);

/* NAN if the model does not say. `state` may be NULL. */
double wl_idle_watts(const wl_cpu_group *group, const char *state);
