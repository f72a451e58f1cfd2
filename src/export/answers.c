/* answers.c: what the page asks about one result, and the JSON that it gets. */
#include "export/answers.h"

#include "analysis/explorer.h"
#include "analysis/metrics/metrics.h"
#include "base/error.h"
#include "base/suggest.h"
#include "export/timeline_json.h"
#include "render/json.h"
#include "store/result.h"

enum {
    USUAL_PIXELS = 1200,
    MOST_PIXELS = 4096,
};

struct wl_answers {
    wl_result *result;
    wl_explorer *explorer;
    const wl_power_model *model;
};

const char *wl_param(wl_params params, const char *name)
{
    const char *value = NULL;
    for (; *params; params += 2)
        if (strcmp(params[0], name) == 0)
            value = params[1];
    return value;
}

wl_answers *wl_answers_open(const char *path, const wl_resolve_options *options,
                            const wl_power_model *model, GError **error)
{
    wl_resolve_options limited = *options;
    limited.skips_source = !options->source_dirs && !options->source_maps;
    wl_result *result = wl_result_open(path, &limited, error);
    if (!result)
        return NULL;
    wl_answers *answers = g_new(wl_answers, 1);
    *answers = (wl_answers){result, wl_explorer_new(wl_result_profile(result)), model};
    return answers;
}

void wl_answers_free(wl_answers *answers)
{
    wl_explorer_free(answers->explorer);
    wl_result_free(answers->result);
    g_free(answers);
}

static bool set_function(wl_query *query, const char *name, G_GNUC_UNUSED GError **error)
{
    g_free(query->function);
    query->function = g_strdup(name);
    return true;
}

static bool set_metric(wl_query *query, const char *name, GError **error)
{
    query->metric = wl_find_metric(name, error);
    return query->metric != NULL;
}

static bool set_no_inline(wl_query *query, const char *value, G_GNUC_UNUSED GError **error)
{
    query->hides_inlined = strcmp(value, "0") != 0;
    return true;
}

typedef struct {
    const char *name;
    bool (*apply)(wl_query *query, const char *value,
                  GError **error); /* NULL if it is not the query's */
} parameter;

static const parameter parameters[] = {
    {"by", wl_query_group_by},
    {"filter", wl_query_add_filter},
    {"time", wl_query_set_time},
    {"function", set_function},
    {"metric", set_metric},
    {"no_inline", set_no_inline},
    {"result", NULL},
    {"view", NULL},
    {"limit", NULL},
    {"pixels", NULL},
    {"first_row", NULL},
    {"row_count", NULL},
    {"row", NULL},
};

static wl_query *query_of(wl_params params, GError **error)
{
    g_autoptr(wl_query) query = wl_query_new();
    for (; *params; params += 2) {
        const parameter *known =
            WL_FIND_ROW(parameters, G_N_ELEMENTS(parameters), "parameter", params[0], error);
        if (!known || (known->apply && !known->apply(query, params[1], error)))
            return NULL;
    }
    return g_steal_pointer(&query);
}

/* Leaves `number` as it is if the parameter is not given. */
static bool read_number(wl_params params, const char *name, guint64 least, guint64 most,
                        guint64 *number, GError **error)
{
    const char *text = wl_param(params, name);
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           wl_fail(error, WL_ERROR_USAGE, "%s takes a whole number from %ju to %ju, not '%s'", name,
                   (uintmax_t)least, (uintmax_t)most, text);
}

json_t *wl_answer_result(wl_answers *answers, G_GNUC_UNUSED wl_params params,
                         G_GNUC_UNUSED GError **error)
{
    const wl_profile *profile = wl_result_profile(answers->result);
    json_t *metrics = json_array();
    for (const wl_metric *metric = wl_metrics; metric < wl_metrics + wl_metric_count; metric++) {
        bool is_available =
            metric->is_available(profile) || (metric->takes_power_model && answers->model);
        json_array_append_new(metrics, json_pack("{s:s, s:s, s:s, s:s?, s:b, s:s?}", "name",
                                                 metric->name, "title", metric->title, "suffix",
                                                 metric->suffix, "unit", metric->unit, "available",
                                                 is_available, "analysis", metric->analysis));
    }
    return json_pack("{s:f, s:o}", "elapsed_s", (double)profile->elapsed_ns / 1e9, "metrics",
                     metrics);
}

json_t *wl_answer_report(wl_answers *answers, wl_params params, GError **error)
{
    const char *name = wl_param(params, "view");
    const wl_view *view =
        WL_FIND_ROW(wl_views, wl_view_count, "view", name ? name : "summary", error);
    g_autoptr(wl_query) query = view ? query_of(params, error) : NULL;
    guint64 limit = WL_NO_LIMIT;
    if (!query || !read_number(params, "limit", 0, G_MAXINT, &limit, error))
        return NULL;
    query->power_model = answers->model;
    wl_result_prepare(answers->result, view, query);
    g_autoptr(wl_report) report = wl_explorer_report(answers->explorer, view, query, error);
    return report ? wl_report_json(report, limit) : NULL;
}

json_t *wl_answer_timeline(wl_answers *answers, wl_params params, GError **error)
{
    g_autoptr(wl_query) query = query_of(params, error);
    guint64 pixels = USUAL_PIXELS;
    guint64 first_row = 0;
    guint64 row_count = G_MAXINT;
    if (!query || !read_number(params, "pixels", 1, MOST_PIXELS, &pixels, error) ||
        !read_number(params, "first_row", 0, G_MAXINT, &first_row, error) ||
        !read_number(params, "row_count", 0, G_MAXINT, &row_count, error))
        return NULL;
    return wl_timeline_json(wl_explorer_timeline(answers->explorer), query, (unsigned)pixels,
                            (unsigned)first_row, (unsigned)row_count);
}

json_t *wl_answer_event(wl_answers *answers, wl_params params, GError **error)
{
    const char *row = wl_param(params, "row");
    g_autoptr(wl_query) query = query_of(params, error);
    return query ? wl_timeline_event_json(wl_explorer_timeline(answers->explorer), query,
                                          row ? row : "", error)
                 : NULL;
}

json_t *wl_answer_info(const char *folder, const char *result, bool can_change)
{
    json_t *views = json_array();
    json_t *keys = json_array();
    for (const wl_view *view = wl_views; view < wl_views + wl_view_count; view++)
        json_array_append_new(
            views, json_pack("{s:s, s:s, s:b, s:b, s:b}", "name", view->name, "description",
                             view->description, "takes_keys", view->traits & WL_VIEW_TAKES_KEYS,
                             "takes_function", view->traits & WL_VIEW_TAKES_FUNCTION,
                             "takes_metric", view->traits & WL_VIEW_TAKES_METRIC));
    g_autofree char *names = wl_key_names();
    g_auto(GStrv) each = g_strsplit(names, ", ", -1);
    for (char **name = each; *name; name++)
        json_array_append_new(keys, json_string(*name));
    return json_pack("{s:s, s:o, s:o, s:b, s:o, s:o}", "version", WL_VERSION, "folder",
                     wl_json_text(folder), "result", wl_json_text(result), "can_change", can_change,
                     "views", views, "keys", keys);
}
