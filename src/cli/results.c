/* results.c: result files in the working directory: their names, and opening one. */
#include "cli/results.h"

#include <sys/stat.h>

#include "capture/reader.h"
#include "platform/clock.h"
#include "platform/machine.h"

static uint64_t modified_ns(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? wl_timespec_ns(status.st_mtim) : 0;
}

static int newest_first(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    uint64_t a_ns = modified_ns(a), b_ns = modified_ns(b);
    if (a_ns == b_ns)
        return strverscmp(b, a);
    return a_ns < b_ns ? 1 : -1;
}

GPtrArray *wl_list_results(void)
{
    GPtrArray *results = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".wlp") && g_file_test(name, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(results, g_strdup(name));
    g_ptr_array_sort(results, newest_first);
    return results;
}

static guint next_number(void)
{
    g_autoptr(GPtrArray) results = wl_list_results();
    guint next = 0;
    for (guint i = 0; i < results->len; i++) {
        const char *name = results->pdata[i];
        char *end = NULL;
        guint64 number = g_ascii_strtoull(name + 1, &end, 10);
        if (name[0] == 'r' && end > name + 1 && *end == '-' && number < G_MAXINT)
            next = MAX(next, (guint)number + 1);
    }
    return next;
}

wl_writer *wl_create_numbered_result(const char *analysis, GError **error)
{
    g_autofree char *kind =
        g_strcanon(g_path_get_basename(analysis), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    /* Another recorder may take a name between our look and our try. */
    for (guint number = next_number();; number++) {
        g_autofree char *path = g_strdup_printf("r%03u-%s.wlp", number, kind);
        g_autoptr(GError) cause = NULL;
        wl_writer *writer = wl_writer_new(path, WL_WRITE_NEW, &cause);
        if (writer)
            return writer;
        if (!g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_EXIST)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
}

static wl_profile *read_profile(const wl_reader *reader, wl_profile_detail detail)
{
    wl_profile *profile = wl_profile_new(detail);
    wl_reader_read(reader, wl_profile_sink(profile));
    wl_profile_finish(profile);
    return profile;
}

wl_profile *wl_read_result(const char *path, wl_profile_detail detail, GError **error)
{
    g_autoptr(wl_reader) reader = wl_reader_new(path, error);
    return reader ? read_profile(reader, detail) : NULL;
}

/* Passes on as many records as the profile took, so that both agree on what a damaged file holds.
 */
typedef struct {
    wl_sink sink;
    uint64_t records_left;
} limited_sink;

static bool put_limited(void *context, const wl_record *record)
{
    limited_sink *limit = context;
    return limit->records_left > 0 && limit->records_left-- &&
           limit->sink.put(limit->sink.context, record);
}

wl_profile *wl_open_result(const char *path, const wl_view *view, const wl_query *query,
                           const wl_resolve_options *options, GError **error)
{
    g_autoptr(wl_reader) reader = wl_reader_new(path, error);
    if (!reader)
        return NULL;
    wl_profile *profile = read_profile(reader, WL_PROFILE_WHOLE);
    if (!wl_profile_lacks_names(profile) && !options->debug.symbol_dirs &&
        !options->debug.debuginfod && !(view->traits & (WL_VIEW_SHOWS_SOURCE | WL_VIEW_SHOWS_CODE)))
        return profile;

    g_autofree char *boot_id = wl_boot_id("");
    wl_resolve_options here = *options;
    here.boot_id = boot_id;
    here.is_after_recording = true;
    g_autoptr(wl_resolver) resolver = wl_resolver_new(&here, wl_profile_sink(profile));
    limited_sink limit = {wl_resolver_sink(resolver), profile->records_before_misfit};
    wl_reader_read(reader, (wl_sink){put_limited, &limit});
    wl_resolver_add_names(resolver);
    if (view->traits & WL_VIEW_SHOWS_SOURCE)
        wl_resolver_add_source(resolver);
    if (view->traits & WL_VIEW_SHOWS_CODE) {
        g_autoptr(GArray) weights = wl_asm_frame_weights(profile, query);
        wl_resolver_add_code(resolver, weights, UINT64_MAX);
    }
    return profile;
}
