/* recording_routes.c: the routes that set up, start and stop a recording. */
#include "base/error.h"
#include "collect/analyses.h"
#include "platform/procfs.h"
#include "render/json.h"
#include "server/routes.h"

static json_t *describe_knob(const wl_knob *knob)
{
    static const char *const types[] = {
        [WL_KNOB_SWITCH] = "switch", [WL_KNOB_NUMBER] = "number", [WL_KNOB_CHOICE] = "choice"};
    bool is_number = knob->type == WL_KNOB_NUMBER;
    json_t *choices = knob->choices ? json_array() : json_null();
    for (const char *const *choice = knob->choices; choice && *choice; choice++)
        json_array_append_new(choices, json_string(*choice));
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o}", "name", knob->name, "description",
                     knob->description, "type", types[knob->type], "least",
                     is_number ? json_real(knob->least) : json_null(), "most",
                     is_number ? json_real(knob->most) : json_null(), "choices", choices);
}

static json_t *describe_analysis(const char *name)
{
    g_auto(wl_analysis) analysis = {0};
    g_autoptr(GError) problem = NULL;
    wl_analysis_load(&analysis, name, &problem);
    json_t *values = json_object();
    for (const wl_knob *knob = wl_knobs; knob < wl_knobs + wl_knob_count; knob++) {
        g_autofree char *value = wl_knob_value(knob, &analysis.settings);
        json_object_set_new(values, knob->name, json_string(value));
    }
    return json_pack("{s:o, s:o, s:b, s:o, s:o}", "name", wl_json_text(name), "description",
                     wl_json_text(analysis.description ? analysis.description : ""), "is_built_in",
                     wl_analysis_is_built_in(name), "problem",
                     wl_json_text(problem ? problem->message : NULL), "knobs", values);
}

json_t *wl_route_analyses(G_GNUC_UNUSED const wl_call *call, G_GNUC_UNUSED GError **error)
{
    json_t *knobs = json_array();
    json_t *analyses = json_array();
    for (size_t i = 0; i < wl_knob_count; i++)
        json_array_append_new(knobs, describe_knob(&wl_knobs[i]));
    g_autoptr(GPtrArray) names = wl_analysis_names();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(analyses, describe_analysis(names->pdata[i]));
    return json_pack("{s:o, s:o}", "knobs", knobs, "analyses", analyses);
}

static bool apply_knobs(const wl_call *call, wl_settings *settings, GError **error)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(call->body, "knobs"), name, value)
    {
        g_autofree char *assignment = g_strconcat(name, "=", json_string_value(value), NULL);
        if (!wl_settings_assign(settings, assignment, error))
            return false;
    }
    return true;
}

/* A name, so that it cannot lead out of the folder. */
static const char *analysis_name(const wl_call *call, const char *member, GError **error)
{
    const char *name = wl_call_text(call, member, error);
    if (!name || g_regex_match_simple("^\\w[\\w-]{0,63}\\z", name, 0, 0))
        return name;
    wl_fail(error, WL_ERROR_USAGE,
            "'%s' cannot name an analysis; use up to 64 letters, digits, - and _", name);
    return NULL;
}

json_t *wl_route_save_analysis(const wl_call *call, GError **error)
{
    const char *name = analysis_name(call, "name", error);
    const char *description = json_string_value(json_object_get(call->body, "description"));
    g_auto(wl_analysis) analysis = {
        .description = g_strdelimit(g_strdup(description ? description : ""), "\r\n", ' ')};
    wl_settings_init(&analysis.settings);
    return name && apply_knobs(call, &analysis.settings, error) &&
                   wl_analysis_save_here(&analysis, name, error)
               ? json_object()
               : NULL;
}

json_t *wl_route_processes(G_GNUC_UNUSED const wl_call *call, G_GNUC_UNUSED GError **error)
{
    json_t *processes = json_array();
    g_autoptr(GArray) pids = wl_procfs_processes();
    for (guint i = 0; i < pids->len; i++) {
        uint32_t pid = g_array_index(pids, uint32_t, i);
        g_autofree char *name = wl_procfs_thread_name(pid, pid),
                        *command = wl_procfs_command_line(pid);
        if (name && command)
            json_array_append_new(processes,
                                  json_pack("{s:I, s:o, s:o}", "pid", (json_int_t)pid, "name",
                                            wl_json_text(name), "command", wl_json_text(command)));
    }
    return json_pack("{s:o}", "processes", processes);
}

static bool add_analysis(GStrvBuilder *options, const wl_call *call, GError **error)
{
    const char *name = analysis_name(call, "analysis", error);
    wl_settings usual;
    if (!name || !wl_settings_for(&usual, name, error))
        return false;
    wl_settings wanted = usual;
    if (!apply_knobs(call, &wanted, error))
        return false;
    g_strv_builder_add_many(options, "-a", name, NULL);
    for (const wl_knob *knob = wl_knobs; knob < wl_knobs + wl_knob_count; knob++) {
        g_autofree char *before = wl_knob_value(knob, &usual),
                        *value = wl_knob_value(knob, &wanted);
        g_autofree char *assignment = g_strconcat(knob->name, "=", value, NULL);
        if (strcmp(before, value) != 0)
            g_strv_builder_add_many(options, "-k", assignment, NULL);
    }
    return true;
}

static bool is_given(const wl_call *call, const char *member)
{
    const json_t *value = json_object_get(call->body, member);
    return value && !json_is_null(value) && !json_is_false(value) &&
           !(json_is_number(value) && json_number_value(value) == 0) &&
           g_strcmp0(json_string_value(value), "") != 0;
}

static bool add_number(GStrvBuilder *options, const wl_call *call, const char *member,
                       const char *option, GError **error)
{
    if (!is_given(call, member))
        return true;
    double number = json_number_value(json_object_get(call->body, member));
    g_autofree char *text = g_strdup_printf("%.10g", number);
    g_strv_builder_add_many(options, option, text, NULL);
    return number > 0 || wl_fail(error, WL_ERROR_USAGE, "%s takes a number above zero", member);
}

static bool add_command(GStrvBuilder *options, const wl_call *call, GError **error)
{
    const char *line = wl_call_text(call, "command", error);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!line)
        return false;
    if (!g_shell_parse_argv(line, NULL, &words, &cause))
        return wl_fail(error, WL_ERROR_USAGE, "cannot read the command: %s; check its quotes",
                       cause->message);
    /* No terminal is there to end it from. */
    if (is_given(call, "duration_s"))
        g_strv_builder_add(options, "--stop-command");
    g_strv_builder_add(options, "--");
    g_strv_builder_addv(options, (const char **)words);
    return true;
}

static GStrv record_options(const wl_call *call, GError **error)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    if (!add_analysis(options, call, error) || !add_number(options, call, "delay_s", "-s", error) ||
        !add_number(options, call, "duration_s", "-d", error) ||
        !add_number(options, call, "pid", "-p", error))
        return NULL;
    if (is_given(call, "command") + is_given(call, "pid") + is_given(call, "system") != 1) {
        wl_fail(error, WL_ERROR_USAGE,
                "choose one thing to record: a command, a process or the whole system");
        return NULL;
    }
    if (is_given(call, "system"))
        g_strv_builder_add(options, "--system");
    return !is_given(call, "command") || add_command(options, call, error)
               ? g_strv_builder_end(options)
               : NULL;
}

json_t *wl_route_command_line(const wl_call *call, GError **error)
{
    g_auto(GStrv) options = record_options(call, error);
    g_autofree char *line = options ? wl_job_command_line(options) : NULL;
    return line ? json_pack("{s:s}", "command_line", line) : NULL;
}

json_t *wl_route_record(const wl_call *call, GError **error)
{
    g_auto(GStrv) options = record_options(call, error);
    return options && wl_job_start(call->project->job, wl_call_text(call, "analysis", NULL),
                                   options, error)
               ? wl_job_status(call->project->job)
               : NULL;
}

json_t *wl_route_status(const wl_call *call, G_GNUC_UNUSED GError **error)
{
    return wl_job_status(call->project->job);
}

json_t *wl_route_stop(const wl_call *call, G_GNUC_UNUSED GError **error)
{
    wl_job_stop(call->project->job);
    return wl_job_status(call->project->job);
}
