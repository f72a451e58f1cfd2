/* keys.c: the table of keys. */
#include "profile/keys.h"

#include "base/suggest.h"

static const wl_profile_process *process_of(const wl_profile *profile, const wl_event *event)
{
    return wl_process_at(profile, wl_thread_at(profile, event->thread)->process);
}

static uint32_t module_path(const wl_profile_module *module)
{
    return module->kind == WL_MODULE_CUT ? WL_NO_VALUE : module->path;
}

static uint32_t kind_key(const wl_profile *profile, const wl_location *location)
{
    const wl_frame *frame = wl_frame_at(profile, location->frame);
    if (location < wl_location_at(profile, frame->first_location + frame->location_count - 1))
        return profile->kind_names[WL_KIND_INLINED];
    switch (wl_module_of(profile, location)->kind) {
    case WL_MODULE_JIT:
        return frame->has_names_record ? profile->kind_names[frame->jit_kind] : WL_NO_VALUE;
    case WL_MODULE_FILE:
    case WL_MODULE_VDSO:
        return profile->kind_names[WL_KIND_NATIVE];
    case WL_MODULE_KERNEL:
    case WL_MODULE_HIDDEN_KERNEL:
        return profile->kind_names[WL_KIND_KERNEL];
    default:
        return WL_NO_VALUE;
    }
}

#define EVENT_KEY(function, value)                                                                 \
    static uint32_t function(G_GNUC_UNUSED const wl_profile *profile, const wl_event *event)       \
    {                                                                                              \
        return value;                                                                              \
    }
#define LOCATION_KEY(function, value)                                                              \
    static uint32_t function(G_GNUC_UNUSED const wl_profile *profile, const wl_location *location) \
    {                                                                                              \
        return value;                                                                              \
    }

EVENT_KEY(process_key, process_of(profile, event)->name)
EVENT_KEY(pid_key, process_of(profile, event)->pid)
EVENT_KEY(thread_key, wl_thread_at(profile, event->thread)->name)
EVENT_KEY(tid_key, wl_thread_at(profile, event->thread)->tid)
EVENT_KEY(cpu_key, event->cpu)
EVENT_KEY(cause_key, event->label)
EVENT_KEY(source_key, event->detail)
LOCATION_KEY(module_key, wl_module_of(profile, location)->name)
LOCATION_KEY(module_path_key, module_path(wl_module_of(profile, location)))
LOCATION_KEY(function_key, location->function)
LOCATION_KEY(class_key, location->class_name)
LOCATION_KEY(file_key, location->file)
LOCATION_KEY(line_key, location->line)

static const wl_key keys[] = {
    {"process", WL_KEY_NAME, .of_event = process_key},
    {"pid", WL_KEY_NUMBER, .of_event = pid_key},
    {"thread", WL_KEY_NAME, .of_event = thread_key},
    {"tid", WL_KEY_NUMBER, .of_event = tid_key},
    {"cpu", WL_KEY_NUMBER, .of_event = cpu_key},
    {"module", WL_KEY_NAME, .of_location = module_key},
    {"module_path", WL_KEY_PATH, .of_location = module_path_key},
    {"function", WL_KEY_SYMBOL, .of_location = function_key},
    {"class", WL_KEY_NAME, .of_location = class_key},
    {"kind", WL_KEY_NAME, .of_location = kind_key},
    {"file", WL_KEY_PATH, .of_location = file_key},
    {"line", WL_KEY_NUMBER, .of_location = line_key},
    {"cause", WL_KEY_NAME, .of_event = cause_key, .is_only_for_wakeups = true},
    {"source", WL_KEY_NAME, .of_event = source_key, .is_only_for_wakeups = true},
};
G_STATIC_ASSERT(G_N_ELEMENTS(keys) <= WL_MAX_KEYS);

const wl_key *wl_find_key(const char *name, GError **error)
{
    return WL_FIND_ROW(keys, G_N_ELEMENTS(keys), "key", name, error);
}

bool wl_key_list_add(wl_key_list *list, const char *names, GError **error)
{
    g_auto(GStrv) words = g_strsplit(names, ",", -1);
    for (char **word = words; *word; word++) {
        const wl_key *key = wl_find_key(g_strstrip(*word), error);
        if (!key)
            return false;
        size_t at = 0;
        while (at < list->count && list->at[at] != key)
            at++;
        if (at == list->count)
            list->at[list->count++] = key;
    }
    return true;
}

char *wl_key_names(void)
{
    GString *names = g_string_new(keys[0].name);
    for (size_t i = 1; i < G_N_ELEMENTS(keys); i++)
        g_string_append_printf(names, ", %s", keys[i].name);
    return g_string_free(names, FALSE);
}
