/* settings.c: the table of knobs. */
#include "collect/settings.h"

#include "base/error.h"
#include "base/suggest.h"

static const char *const samplers[] = {"auto", "cycles", "cpu-clock", NULL};

#define AT(member) .offset = offsetof(wl_settings, member)

const wl_knob wl_knobs[] = {
    {"cpu-sampling", "sample where the CPU time goes", WL_KNOB_SWITCH, AT(cpu_sampling), "off"},
    /* 997 Hz, so that samples do not fall in step with work that repeats each millisecond. */
    {"sampling-interval", "milliseconds of CPU time between samples; -F sets it too",
     WL_KNOB_NUMBER, AT(sampling_interval_ms), "1.003", .least = 0.02, .most = 1000},
    {"sampler", "what times the samples: auto, cycles or cpu-clock", WL_KNOB_CHOICE, AT(sampler),
     "auto", .choices = samplers},
    {"stacks", "record the calls that led to each event", WL_KNOB_SWITCH, AT(stacks), "on"},
    {"kernel-stacks", "include calls inside the kernel, where that is allowed", WL_KNOB_SWITCH,
     AT(kernel_stacks), "on"},
    {"stack-size", "kilobytes of stack to unwind; deeper stacks are marked incomplete",
     WL_KNOB_NUMBER, AT(stack_size_kb), "64", .least = 1, .most = 64},
    {"jit-names", "name and unwind the code that Java, Node and other JITs generate",
     WL_KNOB_SWITCH, AT(jit_names), "on"},
    {"jit-flags", "turn on what the target's JVM or Node needs to give names and lines",
     WL_KNOB_SWITCH, AT(jit_flags), "on"},
    {"sleep-data", "record sleep states, wake-ups and their causes", WL_KNOB_SWITCH, AT(sleep_data),
     "off"},
    {"frequency-data", "record CPU frequencies", WL_KNOB_SWITCH, AT(frequency_data), "off"},
    {"meters", "read the energy meters", WL_KNOB_SWITCH, AT(meters), "off"},
    {"platform-data", "record devices, temperatures, wakeup sources and power supplies",
     WL_KNOB_SWITCH, AT(platform_data), "off"},
    {"timeline", "keep each change of state; off keeps sums for each poll, in a smaller file",
     WL_KNOB_SWITCH, AT(timeline), "on"},
    {"poll-interval", "milliseconds between readings of the meters and writes to the result",
     WL_KNOB_NUMBER, AT(poll_interval_ms), "1000", .least = 20, .most = 60000},
};
const size_t wl_knob_count = G_N_ELEMENTS(wl_knobs);

static bool parse_switch(const wl_knob *knob, const char *text, bool *value, GError **error)
{
    static const char *const on[] = {"on", "true", "yes", "1", NULL};
    static const char *const off[] = {"off", "false", "no", "0", NULL};
    *value = g_strv_contains(on, text);
    return *value || g_strv_contains(off, text) ||
           wl_fail(error, WL_ERROR_USAGE, "the knob %s is on or off, not '%s'", knob->name, text);
}

static bool parse_number(const wl_knob *knob, const char *text, double *value, GError **error)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return (end != text && !*end && *value >= knob->least && *value <= knob->most) ||
           wl_fail(error, WL_ERROR_USAGE, "the knob %s takes a number from %g to %g, not '%s'",
                   knob->name, knob->least, knob->most, text);
}

static bool parse_choice(const wl_knob *knob, const char *text, int *value, GError **error)
{
    const char *const *choice =
        WL_FIND_ROW(knob->choices, g_strv_length((char **)knob->choices), knob->name, text, error);
    if (choice)
        *value = (int)(choice - knob->choices);
    return choice != NULL;
}

static bool set_knob(wl_settings *settings, const wl_knob *knob, const char *typed, GError **error)
{
    g_autofree char *text = g_strstrip(g_ascii_strdown(typed, -1));
    void *value = (char *)settings + knob->offset;
    if (knob->type == WL_KNOB_SWITCH)
        return parse_switch(knob, text, value, error);
    if (knob->type == WL_KNOB_NUMBER)
        return parse_number(knob, text, value, error);
    return parse_choice(knob, text, value, error);
}

bool wl_settings_assign(wl_settings *settings, const char *assignment, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    if (!parts[0] || !parts[1])
        return wl_fail(error, WL_ERROR_USAGE,
                       "'%s' is not KNOB=VALUE; 'wattline list knobs' shows the knobs", assignment);
    g_autofree char *name = g_strstrip(g_ascii_strdown(parts[0], -1));
    const wl_knob *knob =
        WL_FIND_ROW(wl_knobs, wl_knob_count, "knob", g_strdelimit(name, "_", '-'), error);
    return knob && set_knob(settings, knob, parts[1], error);
}

void wl_settings_init(wl_settings *settings)
{
    for (size_t i = 0; i < wl_knob_count; i++)
        set_knob(settings, &wl_knobs[i], wl_knobs[i].initial, NULL);
}

void wl_settings_merge(wl_settings *settings, const wl_settings *other)
{
    for (const wl_knob *knob = wl_knobs; knob < wl_knobs + wl_knob_count; knob++) {
        g_autofree char *value = wl_knob_value(knob, other);
        if (strcmp(value, knob->initial) != 0)
            set_knob(settings, knob, value, NULL);
    }
}

char *wl_knob_value(const wl_knob *knob, const wl_settings *settings)
{
    const void *value = (const char *)settings + knob->offset;
    if (knob->type == WL_KNOB_SWITCH)
        return g_strdup(*(const bool *)value ? "on" : "off");
    if (knob->type == WL_KNOB_NUMBER)
        return g_strdup_printf("%.7g", *(const double *)value);
    return g_strdup(knob->choices[*(const int *)value]);
}
