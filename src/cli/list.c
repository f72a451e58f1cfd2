/* list.c: wattline list. */
#include "analysis/views.h"
#include "base/error.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "collect/analyses.h"
#include "platform/perf_access.h"
#include "store/folder.h"

static void add_text_columns(wl_table *table, const char *first, const char *second)
{
    const wl_column columns[] = {{.name = first, .type = WL_TYPE_TEXT},
                                 {.name = second, .type = WL_TYPE_TEXT}};
    wl_table_add_columns(table, columns, second ? 2 : 1);
}

static void list_analyses(wl_table *table)
{
    add_text_columns(table, "analysis", "description");
    g_autoptr(GPtrArray) names = wl_analysis_names();
    for (guint i = 0; i < names->len; i++) {
        g_auto(wl_analysis) analysis = {0};
        g_autoptr(GError) problem = NULL;
        wl_analysis_load(&analysis, names->pdata[i], &problem);
        wl_put_text(table, names->pdata[i]);
        wl_put_text(table, problem ? problem->message : analysis.description);
    }
}

static void list_knobs(wl_table *table)
{
    g_autoptr(GPtrArray) names = wl_analysis_names();
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(wl_settings));
    add_text_columns(table, "knob", NULL);
    for (guint i = 0; i < names->len; i++) {
        g_auto(wl_analysis) analysis = {0};
        if (!wl_analysis_load(&analysis, names->pdata[i], NULL))
            continue; /* 'list analyses' says what is wrong with it */
        add_text_columns(table, g_string_chunk_insert(table->text, names->pdata[i]), NULL);
        g_array_append_val(columns, analysis.settings);
    }
    add_text_columns(table, "description", NULL);
    for (const wl_knob *knob = wl_knobs; knob < wl_knobs + wl_knob_count; knob++) {
        wl_put_text(table, knob->name);
        for (guint i = 0; i < columns->len; i++) {
            g_autofree char *value = wl_knob_value(knob, &g_array_index(columns, wl_settings, i));
            wl_put_text(table, value);
        }
        wl_put_text(table, knob->description);
    }
}

static bool print_analysis(const char *name, GError **error)
{
    g_auto(wl_analysis) analysis = {0};
    if (!wl_analysis_load(&analysis, name, error))
        return false;
    g_autofree char *text = wl_analysis_to_text(&analysis);
    fputs(text, stdout);
    return wl_finish_output(error);
}

static void list_events(wl_table *table)
{
    static const wl_column columns[] = {{.name = "event", .type = WL_TYPE_TEXT},
                                        {.name = "available", .type = WL_TYPE_FLAG},
                                        {.name = "description", .type = WL_TYPE_TEXT}};
    WL_ADD_COLUMNS(table, columns);
    g_autoptr(wl_machine) machine = wl_machine_new(wl_machine_root(), NULL);
    wl_put_text(table, "cycles");
    wl_put_flag(table, wl_perf_has_cycles());
    wl_put_text(table, "the CPU's cycle counter (-k sampler=cycles)");
    wl_put_text(table, "cpu-clock");
    wl_put_flag(table, machine && !wl_perf_try_scope(machine, WL_PERF_OWN_TASKS));
    wl_put_text(table, "a kernel timer (-k sampler=cpu-clock)");
}

static void list_views(wl_table *table)
{
    add_text_columns(table, "view", "description");
    for (size_t i = 0; i < wl_view_count; i++) {
        wl_put_text(table, wl_views[i].name);
        wl_put_text(table, wl_views[i].description);
    }
}

typedef struct {
    const char *name;
    void (*fill)(wl_table *table);
} topic;

static const topic topics[] = {
    {"analyses", list_analyses},      {"knobs", list_knobs},
    {"events", list_events},          {"views", list_views},
    {"results", wl_describe_results},
};

#define TOPICS "analyses | knobs | events | views | results"

static bool list(const wl_command *command, char **argv, GError **error)
{
    g_auto(wl_output_options) output = {0};
    wl_output_options_init(&output);
    wl_syntax syntax = {
        .arguments = TOPICS,
        .epilogue =
            "'wattline list analyses NAME' prints that analysis as a key file, to copy and edit.",
        .options = {output.entries}};
    g_auto(GStrv) words = wl_parse_options(command, &syntax, argv, error);
    if (!words)
        return false;
    if (g_strv_length(words) == 2 && strcmp(words[0], "analyses") == 0)
        return print_analysis(words[1], error);
    if (g_strv_length(words) != 1)
        return wl_fail(error, WL_ERROR_USAGE, "list takes one of: " TOPICS);
    const topic *chosen = WL_FIND_ROW(topics, G_N_ELEMENTS(topics), "list", words[0], error);
    if (!chosen)
        return false;
    g_autoptr(wl_report) report = wl_report_new("list");
    chosen->fill(wl_report_add_table(report, chosen->name, WL_LAYOUT_WHOLE));
    return wl_print_report(report, &output, error);
}

int wl_command_list(const wl_command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    return list(command, argv, &error) ? 0 : wl_complain(error);
}
