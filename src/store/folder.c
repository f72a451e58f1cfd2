/* folder.c: the result files in the working directory. */
#include "store/folder.h"

#include <sys/stat.h>

#include "base/error.h"
#include "platform/clock.h"
#include "store/result.h"

static uint64_t modified_ns(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? wl_timespec_ns(status.st_mtim) : 0;
}

static int newest_first(const void *left, const void *right)
{
    const char *a = *(char *const *)left;
    const char *b = *(char *const *)right;
    uint64_t a_ns = modified_ns(a);
    uint64_t b_ns = modified_ns(b);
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

static char *numbered_name(guint number, const char *analysis)
{
    g_autofree char *kind =
        g_strcanon(g_path_get_basename(analysis), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    return g_strdup_printf("r%03u-%s.wlp", number, kind);
}

char *wl_next_result_name(const char *analysis)
{
    return numbered_name(next_number(), analysis);
}

wl_writer *wl_create_numbered_result(const char *analysis, GError **error)
{
    /* Another recorder may take a name between our look and our try. */
    for (guint number = next_number();; number++) {
        g_autofree char *path = numbered_name(number, analysis);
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

char *wl_choose_result(const char *path, GError **error)
{
    g_autoptr(GPtrArray) results = path ? NULL : wl_list_results();
    if (path || results->len > 0)
        return g_strdup(path ? path : results->pdata[0]);
    wl_fail(error, WL_ERROR_NO_DATA,
            "there is no result in this folder; name a .wlp file, or make one with 'wattline "
            "record -- COMMAND'");
    return NULL;
}

void wl_describe_results(wl_table *table)
{
    static const wl_column columns[] = {
        {.name = "file", .type = WL_TYPE_TEXT},
        {.name = "started", .type = WL_TYPE_TEXT},
        {.name = "elapsed_s", .type = WL_TYPE_NUMBER},
        {.name = "size_bytes", .type = WL_TYPE_INTEGER},
        {.name = "analysis", .type = WL_TYPE_TEXT, .show = WL_SHOW_NEVER},
        {.name = "target", .type = WL_TYPE_TEXT},
        {.name = "truncated", .type = WL_TYPE_FLAG, .show = WL_SHOW_IF_KNOWN},
        {.name = "problem", .type = WL_TYPE_TEXT, .show = WL_SHOW_IF_KNOWN},
    };
    WL_ADD_COLUMNS(table, columns);
    g_autoptr(GPtrArray) results = wl_list_results();
    for (guint i = 0; i < results->len; i++) {
        const char *path = results->pdata[i];
        struct stat status;
        g_autoptr(GError) problem = NULL;
        g_autoptr(wl_profile) profile = wl_read_profile(path, WL_PROFILE_DIGEST, &problem);
        g_autofree char *started = profile ? wl_profile_started(profile) : NULL;
        wl_put_text(table, path);
        wl_put_text(table, started);
        wl_put_seconds(table, profile ? profile->elapsed_ns : WL_UNKNOWN);
        wl_put_count(table, stat(path, &status) == 0 ? (uint64_t)status.st_size : WL_UNKNOWN);
        wl_put_text(table, profile ? wl_profile_property(profile, WL_PROPERTY_ANALYSIS) : NULL);
        wl_put_text(table, profile ? wl_profile_property(profile, WL_PROPERTY_TARGET) : NULL);
        if (profile)
            wl_put_flag(table, profile->is_truncated);
        else
            wl_put_unknown(table);
        wl_put_text(table, problem ? problem->message : NULL);
    }
}
