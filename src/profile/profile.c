/* profile.c: a capture in memory. */
#include "profile/profile.h"

#include "profile/loader.h"

static const char *const kind_names[WL_KINDS] = {
    [WL_KIND_COMPILED] = "compiled", [WL_KIND_INTERPRETED] = "interpreted",
    [WL_KIND_STUB] = "stub",         [WL_KIND_INLINED] = "inlined",
    [WL_KIND_NATIVE] = "native",     [WL_KIND_KERNEL] = "kernel",
};

static void clear_excerpt(void *excerpt)
{
    g_strfreev(((wl_excerpt *)excerpt)->lines);
}

static void clear_code(void *pointer)
{
    wl_code *code = pointer;
    g_bytes_unref(code->bytes);
    g_array_unref(code->lines);
}

static GArray *array_of(size_t element_size)
{
    return g_array_new(FALSE, FALSE, (guint)element_size);
}

#define STARTING_WITH(type, ...)                                                                   \
    g_array_append_vals(array_of(sizeof(type)), &(type){__VA_ARGS__}, 1)

wl_profile *wl_profile_new(wl_profile_detail detail)
{
    wl_profile *profile = g_new0(wl_profile, 1);
    profile->text = g_string_chunk_new(1 << 16);
    profile->texts = g_ptr_array_new();
    profile->text_ids = g_hash_table_new(g_str_hash, g_str_equal);
    profile->properties = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    profile->stats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    profile->symbols = wl_index_new();
    profile->symbol_names = array_of(sizeof(uint32_t));
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        profile->events[kind] = array_of(sizeof(wl_event));
    profile->processes = STARTING_WITH(wl_profile_process, WL_NO_VALUE, WL_NO_VALUE, true);
    profile->threads = STARTING_WITH(wl_profile_thread, 0, WL_NO_VALUE, WL_NO_VALUE);
    profile->modules =
        STARTING_WITH(wl_profile_module, WL_MODULE_UNSAMPLED, WL_NO_VALUE, WL_NO_VALUE);
    profile->locations = STARTING_WITH(wl_location, 0, WL_NO_VALUE, WL_NO_VALUE, WL_NO_VALUE,
                                       WL_NO_VALUE, false, WL_NO_VALUE, WL_NO_VALUE);
    profile->frames = STARTING_WITH(wl_frame, .location_count = 1);
    profile->stacks = STARTING_WITH(wl_stack_node, 0);
    profile->tracks =
        STARTING_WITH(wl_track, 0, WL_NO_VALUE, WL_NO_VALUE, WL_NO_VALUE, WL_NO_VALUE);
    profile->suspensions = array_of(sizeof(wl_suspension));
    profile->excerpts = array_of(sizeof(wl_excerpt));
    g_array_set_clear_func(profile->excerpts, clear_excerpt);
    profile->codes = array_of(sizeof(wl_code));
    g_array_set_clear_func(profile->codes, clear_code);
    profile->notes = array_of(sizeof(wl_profile_note));
    profile->started_wall_ns = WL_UNKNOWN;
    profile->is_digest = detail == WL_PROFILE_DIGEST;
    profile->loader = wl_profile_loader_new();
    for (int kind = 0; kind < WL_KINDS; kind++)
        profile->kind_names[kind] = wl_profile_intern(profile, kind_names[kind]);
    return profile;
}

void wl_profile_free(wl_profile *profile)
{
    GArray *arrays[] = {profile->processes,    profile->threads, profile->modules,
                        profile->frames,       profile->stacks,  profile->locations,
                        profile->excerpts,     profile->codes,   profile->notes,
                        profile->symbol_names, profile->tracks,  profile->suspensions};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        g_array_unref(profile->events[kind]);
    wl_profile_loader_free(profile->loader);
    wl_index_free(profile->symbols);
    g_hash_table_unref(profile->stats);
    g_hash_table_unref(profile->properties);
    g_hash_table_unref(profile->text_ids);
    g_ptr_array_unref(profile->texts);
    g_string_chunk_free(profile->text);
    g_free(profile);
}

uint32_t wl_profile_intern(wl_profile *profile, const char *text)
{
    void *id = NULL;
    if (g_hash_table_lookup_extended(profile->text_ids, text, NULL, &id))
        return GPOINTER_TO_UINT(id);
    char *copy = g_string_chunk_insert(profile->text, text);
    g_hash_table_insert(profile->text_ids, copy, GUINT_TO_POINTER(profile->texts->len));
    g_ptr_array_add(profile->texts, copy);
    return profile->texts->len - 1;
}

bool wl_profile_has_text(const wl_profile *profile, const char *text)
{
    return g_hash_table_contains(profile->text_ids, text);
}

const char *wl_profile_text(const wl_profile *profile, uint32_t id)
{
    return id == WL_NO_VALUE ? NULL : profile->texts->pdata[id];
}

const char *wl_profile_property(const wl_profile *profile, const char *key)
{
    const char *value = g_hash_table_lookup(profile->properties, key);
    return value && *value ? value : NULL;
}

uint64_t wl_profile_stat(const wl_profile *profile, const char *key)
{
    const uint64_t *value = g_hash_table_lookup(profile->stats, key);
    return value ? *value : WL_UNKNOWN;
}

const char *wl_profile_symbol(const wl_profile *profile, uint32_t module, uint64_t address)
{
    uint32_t at = wl_index_find(profile->symbols, address, module);
    return at == WL_INDEX_NONE
               ? NULL
               : wl_profile_text(profile, g_array_index(profile->symbol_names, uint32_t, at));
}

GList *wl_profile_stat_keys(const wl_profile *profile)
{
    return g_hash_table_get_keys(profile->stats);
}

char *wl_profile_started(const wl_profile *profile)
{
    if (profile->started_wall_ns == WL_UNKNOWN)
        return NULL;
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_utc((gint64)(profile->started_wall_ns / 1000000000));
    return g_date_time_format_iso8601(start);
}

const wl_code *wl_profile_code_of(const wl_profile *profile, const wl_frame *frame)
{
    for (guint i = profile->codes->len; i-- > 0;) { /* a later copy may have gained lines */
        const wl_code *code = &g_array_index(profile->codes, wl_code, i);
        if (code->module == frame->module &&
            frame->offset - code->offset < g_bytes_get_size(code->bytes))
            return code;
    }
    return NULL;
}

bool wl_profile_lacks_names(const wl_profile *profile)
{
    if (g_strcmp0(wl_profile_property(profile, WL_PROPERTY_NAMES), "symbols") == 0)
        return true;
    for (guint i = 1; i < profile->frames->len; i++) {
        const wl_frame *frame = wl_frame_at(profile, i);
        if (!frame->has_names_record &&
            wl_module_at(profile, frame->module)->kind <= WL_MODULE_VDSO)
            return true;
    }
    return false;
}
