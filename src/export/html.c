/* html.c: the page and the answers that it will want, as one file. */
#include "export/html.h"

#include "analysis/metrics/metrics.h"
#include "analysis/views.h"
#include "export/page.h"
#include "render/json.h"

/* These keep the file small enough to attach to a bug report. */
#define TABLE_ROWS "1000"
#define TREE_ROWS "3000"
#define DRILLED_ROWS "200"

enum {
    TOP_PROCESSES = 6,
    TOP_MODULES = 4,
    TOP_FUNCTIONS = 20,
    MOST_PARAMS = 16,
    TIMELINE_CELLS = 240000,
    FEWEST_PIXELS = 100,
    MOST_PIXELS = 1200,
};

typedef struct {
    wl_answers *answers;
    json_t *list;
    const wl_metric *metric;
} exporter;

/* `sizes` shape the answer but are not part of the question. Returns the list's own answer, or NULL
 * if the result has none. */
static const json_t *add(exporter *self, const char *route, wl_answerer answerer, wl_params asked,
                         wl_params sizes)
{
    g_autoptr(GPtrArray) params = g_ptr_array_new_null_terminated(MOST_PARAMS, NULL, TRUE);
    for (; *asked; asked++)
        g_ptr_array_add(params, (void *)*asked);
    if (self->metric != wl_metrics) {
        g_ptr_array_add(params, "metric");
        g_ptr_array_add(params, (void *)self->metric->name);
    }
    g_autoptr(json_t) question = json_array();
    for (guint i = 0; i < params->len; i += 2)
        json_array_append_new(
            question, json_pack("[s, o]", params->pdata[i], wl_json_text(params->pdata[i + 1])));
    for (; *sizes; sizes++)
        g_ptr_array_add(params, (void *)*sizes);
    json_t *answer = answerer(self->answers, (wl_params)params->pdata, NULL);
    if (answer)
        json_array_append_new(self->list, json_pack("{s:s, s:O, s:o}", "route", route, "params",
                                                    question, "answer", answer));
    return answer;
}

#define PARAMS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ADD_REPORT(self, rows, ...)                                                                \
    add(self, "report", wl_answer_report, PARAMS("view", __VA_ARGS__), PARAMS("limit", rows))

/* The text in a column of a row of a hotspots answer, or NULL. */
static const char *top(const json_t *answer, size_t row, const char *column)
{
    const json_t *rows = json_object_get(json_object_get(answer, "tables"), "hotspots");
    return json_string_value(json_object_get(json_array_get(rows, row), column));
}

static void add_process(exporter *self, const char *process)
{
    g_autofree char *in_process = g_strconcat("process=", process, NULL);
    const json_t *modules =
        ADD_REPORT(self, DRILLED_ROWS, "hotspots", "by", "module", "filter", in_process);
    for (size_t i = 0; i < TOP_MODULES; i++) {
        g_autofree char *in_module = g_strconcat("module=", top(modules, i, "module"), NULL);
        if (top(modules, i, "module"))
            ADD_REPORT(self, DRILLED_ROWS, "hotspots", "by", "function,module", "filter",
                       in_process, "filter", in_module);
    }
}

static void add_function(exporter *self, const char *function)
{
    ADD_REPORT(self, DRILLED_ROWS, "tree", "function", function);
    ADD_REPORT(self, DRILLED_ROWS, "callers", "function", function);
    ADD_REPORT(self, TABLE_ROWS, "source", "function", function);
    ADD_REPORT(self, TABLE_ROWS, "asm", "function", function);
}

static void add_metric(exporter *self)
{
    static const char *const groupings[] = {"module", "thread,tid", "file,line,function", "cpu"};
    const char *picked = NULL;
    for (const wl_view *view = wl_views; view < wl_views + wl_view_count; view++) {
        if (self->metric != wl_metrics && !(view->traits & WL_VIEW_TAKES_METRIC))
            continue;
        const json_t *answer =
            ADD_REPORT(self, strcmp(view->name, "tree") == 0 ? TREE_ROWS : TABLE_ROWS, view->name);
        const json_t *lines = json_object_get(json_object_get(answer, "layout"), "lines");
        if (lines)
            picked = json_string_value(json_object_get(lines, "picked"));
    }
    /* The Source tab opens on it, and it need not be among the heaviest. */
    if (picked)
        add_function(self, picked);
    ADD_REPORT(self, TREE_ROWS, "callers", "function", "*");
    for (size_t i = 0; i < G_N_ELEMENTS(groupings); i++)
        ADD_REPORT(self, TABLE_ROWS, "hotspots", "by", groupings[i]);
    const json_t *processes = ADD_REPORT(self, TABLE_ROWS, "hotspots", "by", "process");
    for (size_t i = 0; i < TOP_PROCESSES; i++)
        if (top(processes, i, "process"))
            add_process(self, top(processes, i, "process"));
    const json_t *functions = ADD_REPORT(self, TABLE_ROWS, "hotspots", "by", "function,module");
    for (size_t i = 0; i < TOP_FUNCTIONS; i++)
        if (top(functions, i, "function") && g_strcmp0(top(functions, i, "function"), picked) != 0)
            add_function(self, top(functions, i, "function"));
}

/* Many rows get fewer columns each, since a row left out would read as unknown. */
static void add_timeline(exporter *self)
{
    g_autoptr(json_t) outline = wl_answer_timeline(self->answers, PARAMS("row_count", "0"), NULL);
    size_t rows = MAX(json_array_size(json_object_get(outline, "rows")), 1);
    g_autofree char *pixels =
        g_strdup_printf("%zu", CLAMP(TIMELINE_CELLS / rows, FEWEST_PIXELS, MOST_PIXELS));
    add(self, "timeline", wl_answer_timeline, PARAMS(NULL), PARAMS("pixels", pixels));
}

static GString *all_answers(wl_answers *answers, const char *name)
{
    g_autoptr(json_t) list = json_pack("[{s:s, s:[], s:o}]", "route", "info", "params", "answer",
                                       wl_answer_info(NULL, name, false));
    exporter self = {answers, list, wl_metrics};
    wl_params none = PARAMS(NULL);
    const json_t *metrics =
        json_object_get(add(&self, "result", wl_answer_result, none, none), "metrics");
    add_timeline(&self);
    for (size_t i = 0; i < wl_metric_count; i++) {
        self.metric = &wl_metrics[i];
        if (i == 0 || json_is_true(json_object_get(json_array_get(metrics, i), "available")))
            add_metric(&self);
    }
    g_autofree char *dumped = wl_json_dump(list);
    /* Only a string can hold "<", and there it must not start a tag or a comment. */
    g_auto(GStrv) pieces = g_strsplit(dumped, "<", -1);
    g_autofree char *safe = g_strjoinv("\\u003c", pieces);
    return g_string_new(safe);
}

static char *policy_source(const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    return g_strdup_printf("'sha256-%s'", encoded);
}

GString *wl_export_html(wl_answers *answers, const char *name)
{
    g_autoptr(GString) data = all_answers(answers, name);
    g_autofree char *script_source = policy_source(wl_page_script),
                    *style_source = policy_source(wl_page_style);
    g_autofree char *head = g_strdup_printf(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "script-src %s; style-src %s; img-src data:\">\n<style>%s</style>",
        script_source, style_source, wl_page_style);
    g_autofree char *tail =
        g_strconcat("<script type=\"application/json\" id=\"wattline-answers\">", data->str,
                    "</script>\n<script>", wl_page_script, "</script>", NULL);
    GString *page = g_string_new(wl_page_html);
    g_string_replace(page, "<link rel=\"stylesheet\" href=\"app.css\">", head, 1);
    g_string_replace(page, "<script src=\"app.js\"></script>", tail, 1);
    return page;
}
