/* registry.c: numbers a capture's labels and tracks. */
#include "capture/registry.h"

struct wl_registry {
    wl_sink sink;
    GHashTable *labels;
    uint32_t tracks;
};

wl_registry *wl_registry_new(wl_sink sink)
{
    wl_registry *names = g_new0(wl_registry, 1);
    names->sink = sink;
    names->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return names;
}

void wl_registry_free(wl_registry *names)
{
    g_hash_table_unref(names->labels);
    g_free(names);
}

uint32_t wl_registry_label(wl_registry *names, const char *text)
{
    uint32_t number = text ? GPOINTER_TO_UINT(g_hash_table_lookup(names->labels, text)) : 0;
    if (number || !text)
        return number;
    number = g_hash_table_size(names->labels) + 1;
    g_hash_table_insert(names->labels, g_strdup(text), GUINT_TO_POINTER(number));
    WL_PUT(names->sink, LABEL, .text = {text});
    return number;
}

uint32_t wl_registry_track(wl_registry *names, const wl_track_record *track)
{
    WL_PUT(names->sink, TRACK, .track = *track);
    return ++names->tracks;
}
