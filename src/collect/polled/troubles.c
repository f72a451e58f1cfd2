/* troubles.c: gathers what went wrong in polling. */
#include "collect/polled/troubles.h"

#include "capture/note.h"

enum {
    MOST_NAMES = 4
};

static const struct {
    wl_note_level level;
    const char *code, *before_names, *after_names;
} notes[WL_TROUBLE_KINDS] = {
    [WL_TROUBLE_APPEARED] = {WL_NOTE_INFO, "sensor-appeared", "Appeared during the recording",
                             "Figures start from when each was found."},
    [WL_TROUBLE_GONE] = {WL_NOTE_WARNING, "sensor-vanished", "Vanished during the recording",
                         "Figures end at the last reading of each."},
    [WL_TROUBLE_GARBAGE] = {WL_NOTE_WARNING, "sensor-garbage",
                            "Gave no reading, or an impossible one",
                            "That time is left out of the figures; the device may be switched off, "
                            "or its driver at fault."},
    [WL_TROUBLE_DENIED] = {WL_NOTE_INFO, "sensor-denied", "This user may not read",
                           "Run as root to add them."},
    [WL_TROUBLE_ASLEEP] = {WL_NOTE_INFO, "sensor-asleep",
                           "Not read while the device was suspended, so as not to wake it",
                           "Figures cover the time awake."},
    [WL_TROUBLE_INTRUSIVE] = {WL_NOTE_INFO, "sensor-skipped",
                              "Not read, because that would wake CPUs or disks",
                              "To read them, record with -k sleep-data=off."},
    [WL_TROUBLE_CPU_GAP] = {WL_NOTE_WARNING, "cpu-counters-gap",
                            "Went offline, or had counters that stopped or jumped",
                            "Sleep states and frequencies are unknown for that time."},
    [WL_TROUBLE_SUSPEND] = {WL_NOTE_INFO, "cpu-counters-suspend",
                            "Hardware counters cannot be trusted across a suspend",
                            "The interval that holds it is left out."},
};

struct wl_troubles {
    wl_sink sink;
    struct {
        GHashTable *seen;
        GPtrArray *unwritten; /* borrows from `seen` */
    } kinds[WL_TROUBLE_KINDS];
};

wl_troubles *wl_troubles_new(wl_sink sink)
{
    wl_troubles *troubles = g_new0(wl_troubles, 1);
    troubles->sink = sink;
    for (size_t i = 0; i < WL_TROUBLE_KINDS; i++) {
        troubles->kinds[i].seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        troubles->kinds[i].unwritten = g_ptr_array_new();
    }
    return troubles;
}

void wl_troubles_free(wl_troubles *troubles)
{
    for (size_t i = 0; i < WL_TROUBLE_KINDS; i++) {
        g_hash_table_unref(troubles->kinds[i].seen);
        g_ptr_array_unref(troubles->kinds[i].unwritten);
    }
    g_free(troubles);
}

void wl_troubles_add(wl_troubles *troubles, wl_trouble kind, const char *name)
{
    if (g_hash_table_contains(troubles->kinds[kind].seen, name))
        return;
    char *copy = g_strdup(name);
    g_hash_table_add(troubles->kinds[kind].seen, copy);
    g_ptr_array_add(troubles->kinds[kind].unwritten, copy);
}

void wl_troubles_add_cpu(wl_troubles *troubles, wl_trouble kind, uint32_t cpu)
{
    char name[sizeof "cpu4294967295"];
    g_snprintf(name, sizeof name, "cpu%u", cpu);
    wl_troubles_add(troubles, kind, name);
}

void wl_troubles_write(wl_troubles *troubles, bool is_last)
{
    for (size_t kind = 0; kind < WL_TROUBLE_KINDS; kind++) {
        GPtrArray *names = troubles->kinds[kind].unwritten;
        bool is_first = names->len == g_hash_table_size(troubles->kinds[kind].seen);
        if (names->len == 0 || !(is_first || is_last))
            continue;
        g_autoptr(GString) list = g_string_new(NULL);
        for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++)
            g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
        if (names->len > MOST_NAMES)
            g_string_append_printf(list, " and %u more", names->len - MOST_NAMES);
        wl_put_note(troubles->sink, notes[kind].level, notes[kind].code, "%s: %s. %s",
                    notes[kind].before_names, list->str, notes[kind].after_names);
        g_ptr_array_set_size(names, 0);
    }
}
