/* settings.h: the knobs of a recording, and the analysis types that name sets of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WL_SAMPLER_AUTO,
    WL_SAMPLER_CYCLES,
    WL_SAMPLER_CPU_CLOCK,
} wl_sampler;

typedef struct {
    bool cpu_sampling;
    double sampling_interval_ms;
    int sampler; /* wl_sampler */
    bool stacks;
    bool kernel_stacks;
    double stack_size_kb;
} wl_settings;

typedef enum {
    WL_KNOB_SWITCH,
    WL_KNOB_NUMBER,
    WL_KNOB_CHOICE,
} wl_knob_type;

typedef struct {
    const char *name;
    const char *description;
    wl_knob_type type;
    size_t offset; /* in wl_settings */
    const char *initial;
    double least, most;
    const char *const *choices; /* ends in NULL */
} wl_knob;

typedef struct {
    const char *name;
    const char *description;
    const char *knobs; /* "KNOB=VALUE ...": where it differs from the initial values */
} wl_analysis_type;

extern const wl_knob wl_knobs[];
extern const size_t wl_knob_count;
extern const wl_analysis_type wl_analysis_types[];
extern const size_t wl_analysis_type_count;

/* The settings that serve all the analyses of a list such as "hotspots,energy". */
bool wl_settings_for(wl_settings *settings, const char *analyses, GError **error);

/* Applies "KNOB=VALUE". */
bool wl_settings_assign(wl_settings *settings, const char *assignment, GError **error);

/* The knob's value as a user would type it. The caller frees it. */
char *wl_knob_value(const wl_knob *knob, const wl_settings *settings);
