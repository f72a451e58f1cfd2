/* loader.c: takes a capture's records into a profile. */
#include "profile/loader.h"

wl_profile_loader *wl_profile_loader_new(void)
{
    static const uint32_t no_text = WL_NO_VALUE;
    wl_profile_loader *loader = g_new0(wl_profile_loader, 1);
    loader->labels = g_array_append_val(g_array_new(FALSE, FALSE, sizeof no_text), no_text);
    loader->files = g_array_copy(loader->labels);
    loader->functions = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(wl_loaded_function)), 1);
    loader->methods = g_array_copy(loader->functions);
    loader->clocks = g_array_new(FALSE, FALSE, sizeof(wl_clock_record));
    loader->start_ns = loader->end_ns = WL_UNKNOWN;
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        loader->digests[kind] = wl_index_new();
    loader->digest_parts = wl_index_new();
    loader->notes = wl_index_new();
    return loader;
}

void wl_profile_loader_free(wl_profile_loader *loader)
{
    wl_index_free(loader->notes);
    wl_index_free(loader->digest_parts);
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        wl_index_free(loader->digests[kind]);
    g_array_unref(loader->clocks);
    g_array_unref(loader->methods);
    g_array_unref(loader->functions);
    g_array_unref(loader->files);
    g_array_unref(loader->labels);
    g_free(loader);
}

static bool load_property(wl_profile *profile, const wl_record *record)
{
    g_hash_table_insert(profile->properties, g_strdup(record->property.key),
                        g_strdup(record->property.value));
    return true;
}

static bool load_stat(wl_profile *profile, const wl_record *record)
{
    g_hash_table_insert(profile->stats, g_strdup(record->stat.key),
                        g_memdup2(&record->stat.value, sizeof record->stat.value));
    return true;
}

static bool load_note(wl_profile *profile, const wl_record *record)
{
    wl_profile_note note = {record->note.level ? WL_NOTE_WARNING : WL_NOTE_INFO,
                            wl_profile_intern(profile, record->note.code),
                            wl_profile_intern(profile, record->note.text)};
    if (wl_index_is_new(profile->loader->notes, note.code, note.text))
        g_array_append_val(profile->notes, note);
    return true;
}

static bool load_clock(wl_profile *profile, const wl_record *record)
{
    g_array_append_val(profile->loader->clocks, record->clock);
    return true;
}

static bool load_instant(wl_profile *profile, const wl_record *record)
{
    wl_profile_loader *loader = profile->loader;
    *(record->type == WL_RECORD_START ? &loader->start_ns : &loader->end_ns) =
        record->instant.time_ns;
    return true;
}

static bool load_text(wl_profile *profile, const wl_record *record)
{
    uint32_t id = wl_profile_intern(profile, record->text.text);
    wl_profile_loader *loader = profile->loader;
    g_array_append_val(record->type == WL_RECORD_FILE ? loader->files : loader->labels, id);
    return true;
}

/* A known number is a renaming, and the next one a new task. */
static bool store_task(GArray *tasks, uint64_t number, const void *task, size_t size)
{
    if (number == 0 || number > tasks->len)
        return false;
    g_array_set_size(tasks, MAX(tasks->len, (guint)number + 1));
    memcpy(tasks->data + number * size, task, size);
    return true;
}

static bool load_process(wl_profile *profile, const wl_record *record)
{
    wl_profile_process process = {wl_loader_value(record->process.pid),
                                  wl_profile_intern(profile, record->process.name),
                                  record->process.is_bystander};
    return store_task(profile->processes, record->process.id, &process, sizeof process);
}

static bool load_thread(wl_profile *profile, const wl_record *record)
{
    wl_profile_thread thread = {(uint32_t)record->thread.process,
                                wl_loader_value(record->thread.tid),
                                wl_profile_intern(profile, record->thread.name)};
    return record->thread.process < profile->processes->len &&
           store_task(profile->threads, record->thread.id, &thread, sizeof thread);
}

static bool (*const loaders[WL_RECORD_TYPE_END])(wl_profile *profile, const wl_record *record) = {
    [WL_RECORD_PROPERTY] = load_property,
    [WL_RECORD_STAT] = load_stat,
    [WL_RECORD_NOTE] = load_note,
    [WL_RECORD_CLOCK] = load_clock,
    [WL_RECORD_START] = load_instant,
    [WL_RECORD_END] = load_instant,
    [WL_RECORD_LABEL] = load_text,
    [WL_RECORD_PROCESS] = load_process,
    [WL_RECORD_THREAD] = load_thread,
    [WL_RECORD_MODULE] = wl_load_module,
    [WL_RECORD_FRAME] = wl_load_frame,
    [WL_RECORD_STACK] = wl_load_stack,
    [WL_RECORD_SAMPLE] = wl_load_sample,
    [WL_RECORD_CPU_TIME] = wl_load_cpu_time,
    [WL_RECORD_FILE] = load_text,
    [WL_RECORD_FUNCTION] = wl_load_function,
    [WL_RECORD_NAMES] = wl_load_names,
    [WL_RECORD_SOURCE] = wl_load_source,
    [WL_RECORD_CODE] = wl_load_code,
    [WL_RECORD_SYMBOL] = wl_load_symbol,
    [WL_RECORD_TRACK] = wl_load_track,
    [WL_RECORD_SPAN] = wl_load_span,
    [WL_RECORD_WAKEUP] = wl_load_wakeup,
    [WL_RECORD_METHOD] = wl_load_method,
    [WL_RECORD_JIT_NAMES] = wl_load_jit_names,
};

static bool put(void *context, const wl_record *record)
{
    wl_profile *profile = context;
    bool fits = !loaders[record->type] || loaders[record->type](profile, record);
    profile->loader->has_refused |= !fits;
    profile->records_before_misfit += !profile->loader->has_refused;
    return fits;
}

wl_sink wl_profile_sink(wl_profile *profile)
{
    return (wl_sink){put, profile};
}

void wl_profile_finish(wl_profile *profile)
{
    profile->is_truncated = profile->loader->end_ns == WL_UNKNOWN;
    wl_set_time_axis(profile);
}
