/* result.c: an open result: its profile, and what this machine's files can add to it. */
#include "store/result.h"

#include "capture/reader.h"
#include "platform/machine.h"
#include "profile/pruner.h"

struct wl_result {
    wl_reader *reader;
    wl_profile *profile;
    uint64_t records; /* that the profile took from the file */
    wl_resolve_options options;
    char *boot_id;
    wl_resolver *resolver; /* NULL until something is lacking */
};

static wl_profile *read_profile(const wl_reader *reader, wl_profile_detail detail)
{
    wl_profile *profile = wl_profile_new(detail);
    wl_sink sink = wl_profile_sink(profile);
    g_autoptr(wl_pruner) pruner = detail == WL_PROFILE_DIGEST ? wl_pruner_new() : NULL;
    if (pruner)
        wl_reader_read(reader, wl_pruner_survey(pruner));
    wl_reader_read(reader, pruner ? wl_pruner_filter(pruner, sink) : sink);
    wl_profile_finish(profile);
    return profile;
}

wl_profile *wl_read_profile(const char *path, wl_profile_detail detail, GError **error)
{
    g_autoptr(wl_reader) reader = wl_reader_new(path, error);
    wl_profile *profile = reader ? read_profile(reader, detail) : NULL;
    if (profile)
        wl_profile_tell_namesakes_apart(profile);
    return profile;
}

/* Passes on only what the profile took, so that both agree on what a damaged file holds. */
static bool put_taken(void *context, const wl_record *record)
{
    wl_result *result = context;
    wl_sink sink = wl_resolver_sink(result->resolver);
    return result->records > 0 && result->records-- && sink.put(sink.context, record);
}

static wl_resolver *resolver_of(wl_result *result)
{
    if (!result->resolver) {
        result->resolver = wl_resolver_new(&result->options, wl_profile_sink(result->profile));
        wl_reader_read(result->reader, (wl_sink){put_taken, result});
        wl_resolver_add_names(result->resolver);
    }
    return result->resolver;
}

wl_result *wl_result_open(const char *path, const wl_resolve_options *options, GError **error)
{
    wl_reader *reader = wl_reader_new(path, error);
    if (!reader)
        return NULL;
    wl_result *result = g_new0(wl_result, 1);
    result->reader = reader;
    result->profile = read_profile(reader, WL_PROFILE_WHOLE);
    result->records = result->profile->records_before_misfit;
    result->options = *options;
    result->options.boot_id = result->boot_id = wl_boot_id("");
    result->options.is_after_recording = true;
    if (wl_profile_lacks_names(result->profile) || options->debug.symbol_dirs ||
        options->debug.debuginfod)
        resolver_of(result);
    wl_profile_tell_namesakes_apart(result->profile);
    return result;
}

void wl_result_free(wl_result *result)
{
    g_clear_pointer(&result->resolver, wl_resolver_free);
    wl_profile_free(result->profile);
    wl_reader_free(result->reader);
    g_free(result->boot_id);
    g_free(result);
}

const wl_profile *wl_result_profile(const wl_result *result)
{
    return result->profile;
}

void wl_result_prepare(wl_result *result, const wl_view *view, const wl_query *query)
{
    if ((view->traits & WL_VIEW_SHOWS_SOURCE) && !result->options.skips_source)
        wl_resolver_add_source(resolver_of(result));
    if (view->traits & WL_VIEW_SHOWS_CODE) {
        g_autoptr(GArray) weights = wl_asm_frame_weights(result->profile, query);
        wl_resolver_add_code(resolver_of(result), weights, UINT64_MAX);
    }
}
