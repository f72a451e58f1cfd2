/* report.c: wattline report. */
#include "analysis/metrics/metrics.h"
#include "base/error.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/model_file.h"
#include "store/folder.h"
#include "store/result.h"

typedef struct {
    GStrv by, filters;
    char *time, *function, *metric, *power_model;
    gboolean no_inline;
} query_options;

static void clear_query_options(query_options *options)
{
    g_strfreev(options->by);
    g_strfreev(options->filters);
    g_free(options->time);
    g_free(options->function);
    g_free(options->metric);
    g_free(options->power_model);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(query_options, clear_query_options)

static char *describe_views(void)
{
    GString *text = g_string_new("Views:\n");
    for (size_t i = 0; i < wl_view_count; i++)
        g_string_append_printf(text, "  %-10s %s\n", wl_views[i].name, wl_views[i].description);
    g_string_append(text, "\nMetrics for hotspots, tree, callers, source and asm:\n ");
    for (size_t i = 0; i < wl_metric_count; i++)
        g_string_append_printf(text, " %s%s", wl_metrics[i].name,
                               i + 1 < wl_metric_count ? "," : "\n");
    g_autofree char *keys = wl_key_names();
    g_string_append_printf(
        text,
        "\nWithout VIEW, the summary; without FILE, the newest result in this folder.\n\n"
        "Keys for --by and --filter:\n  %s\n"
        "A filter takes * and !=. --filter stack=FUNCTION keeps a function and all it calls.\n\n"
        "Examples:\n"
        "  wattline report hotspots --by process,module\n"
        "  wattline report tree --filter thread='worker*' --time 2:5\n"
        "  wattline report source --function parse r003-hotspots.wlp",
        keys);
    return g_string_free(text, FALSE);
}

static bool fill_query(wl_query *query, const query_options *options, GError **error)
{
    for (char **keys = options->by; keys && *keys; keys++)
        if (!wl_query_group_by(query, *keys, error))
            return false;
    for (char **filter = options->filters; filter && *filter; filter++)
        if (!wl_query_add_filter(query, *filter, error))
            return false;
    query->metric = options->metric ? wl_find_metric(options->metric, error) : NULL;
    if (options->metric && !query->metric)
        return false;
    query->function = g_strdup(options->function);
    query->hides_inlined = options->no_inline;
    return !options->time || wl_query_set_time(query, options->time, error);
}

static bool is_file_word(const char *word)
{
    return !WL_FIND_ROW(wl_views, wl_view_count, "view", word, NULL) &&
           (strpbrk(word, "./") || g_file_test(word, G_FILE_TEST_IS_REGULAR));
}

/* Returns the file's path. */
static char *read_words(GStrv words, const wl_view **view, GError **error)
{
    guint count = g_strv_length(words);
    if (count > 2) {
        wl_fail(
            error, WL_ERROR_USAGE,
            "report takes one view and one file, but also got '%s'; see 'wattline report --help'",
            words[2]);
        return NULL;
    }
    bool is_file_first = count > 0 && is_file_word(words[0]);
    const char *name = count > 0 ? words[is_file_first] : NULL;
    const char *path = count > 0 ? words[!is_file_first] : NULL;
    *view = WL_FIND_ROW(wl_views, wl_view_count, "view", name ? name : "summary", error);
    if (!*view)
        return NULL;
    return wl_choose_result(path, error);
}

static bool report(const wl_command *command, char **argv, GError **error)
{
    g_auto(query_options) asked = {0};
    g_auto(wl_output_options) output = {0};
    g_auto(wl_search_options) search = {0};
    wl_output_options_init(&output);
    wl_search_options_init(&search);
    const GOptionEntry entries[] = {
        {"by", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.by, "Group by these keys", "KEY,..."},
        {"filter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.filters,
         "Keep only what matches; may be repeated", "KEY=VALUE"},
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &asked.time, "Keep only these seconds of the run",
         "FROM:TO"},
        {"function", 0, 0, G_OPTION_ARG_FILENAME, &asked.function,
         "The function to show (default: the hottest)", "NAME"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &asked.metric,
         "What to weigh the code by (default: cpu)", "NAME"},
        {"no-inline", 0, 0, G_OPTION_ARG_NONE, &asked.no_inline,
         "Count inlined functions as part of their callers", NULL},
        {"power-model", 0, 0, G_OPTION_ARG_FILENAME, &asked.power_model,
         "Estimate joules from this model", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree char *epilogue = describe_views();
    wl_syntax syntax = {
        "[VIEW] [FILE]", epilogue, {entries, output.entries, search.entries}, false};
    g_auto(GStrv) words = wl_parse_options(command, &syntax, argv, error);
    g_autoptr(wl_query) query = wl_query_new();
    wl_resolve_options resolve = {0};
    if (!words || !fill_query(query, &asked, error) ||
        !wl_search_options_apply(&search, &resolve, error))
        return false;

    g_autoptr(wl_power_model) model =
        asked.power_model ? wl_read_power_model(asked.power_model, error) : NULL;
    if (asked.power_model && !model)
        return false;
    query->power_model = model;

    const wl_view *view = NULL;
    g_autofree char *path = read_words(words, &view, error);
    g_autoptr(wl_result) result = path ? wl_result_open(path, &resolve, error) : NULL;
    if (!result)
        return false;
    wl_result_prepare(result, view, query);
    g_autoptr(wl_report) tables = wl_run_view(view, wl_result_profile(result), query, error);
    uint64_t elapsed_ns = wl_result_profile(result)->elapsed_ns;
    if (tables && query->from_ns > elapsed_ns)
        wl_report_add_note(tables, true, "after-the-end",
                           "The time range starts after the run, which lasted %.2f s.",
                           (double)elapsed_ns / 1e9);
    return tables && wl_print_report(tables, &output, error);
}

int wl_command_report(const wl_command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    return report(command, argv, &error) ? 0 : wl_complain(error);
}
