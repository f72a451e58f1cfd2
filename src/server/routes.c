/* routes.c: the table of routes, and those that manage the folder's results. */
#include "server/routes.h"

#include <errno.h>

#include "base/error.h"
#include "render/json.h"
#include "store/folder.h"

const char *wl_call_text(const wl_call *call, const char *name, GError **error)
{
    const char *text = json_string_value(json_object_get(call->body, name));
    if (!text)
        wl_fail(error, WL_ERROR_USAGE, "the request needs the text '%s'; see docs/api.md", name);
    return text;
}

static json_t *info(const wl_call *call, G_GNUC_UNUSED GError **error)
{
    const char *result = call->project->options->result;
    g_autofree char *folder = g_get_current_dir();
    return wl_answer_info(folder, result, !result);
}

static json_t *list_results(G_GNUC_UNUSED const wl_call *call, G_GNUC_UNUSED GError **error)
{
    g_autoptr(wl_report) report = wl_report_new("list");
    wl_describe_results(wl_report_add_table(report, "results", WL_LAYOUT_WHOLE));
    return wl_report_json(report, WL_NO_LIMIT);
}

static const char *result_to_change(const wl_call *call, GError **error)
{
    const char *result = wl_call_text(call, "result", error);
    if (!result || !wl_check_result(result, error))
        return NULL;
    if (wl_job_is_writing(call->project->job, result)) {
        wl_fail(error, WL_ERROR_USAGE, "%s is still being recorded; stop the recording first",
                result);
        return NULL;
    }
    wl_project_close(call->project);
    return result;
}

static json_t *rename_result(const wl_call *call, GError **error)
{
    const char *typed = wl_call_text(call, "name", error);
    const char *result = typed ? result_to_change(call, error) : NULL;
    if (!result)
        return NULL;
    g_autofree char *name = g_strconcat(typed, g_str_has_suffix(typed, ".wlp") ? "" : ".wlp", NULL);
    if (strcmp(name, result) != 0 &&
        (!wl_check_result_name(name, error) || !wl_move_result(result, name, error)))
        return NULL;
    return json_pack("{s:s}", "result", name);
}

static json_t *delete_result(const wl_call *call, GError **error)
{
    const char *result = result_to_change(call, error);
    if (result && unlink(result) == 0)
        return json_object();
    if (result)
        wl_fail(error, WL_ERROR_IO, "cannot delete %s: %s; check the folder's permissions", result,
                g_strerror(errno));
    return NULL;
}

static json_t *import(const wl_call *call, GError **error)
{
    g_autofree char *name = wl_upload_finish(call->upload, error);
    return name ? json_pack("{s:o}", "result", wl_json_text(name)) : NULL;
}

static const wl_route routes[] = {
    {"GET", "/api/info", .handle = info},
    {"GET", "/api/result", .answer = wl_answer_result},
    {"GET", "/api/report", .answer = wl_answer_report},
    {"GET", "/api/timeline", .answer = wl_answer_timeline},
    {"GET", "/api/event", .answer = wl_answer_event},
    {"GET", "/api/results", list_results, .needs_folder = true},
    {"POST", "/api/rename", rename_result, .needs_folder = true},
    {"POST", "/api/delete", delete_result, .needs_folder = true},
    {"POST", "/api/import", import, .needs_folder = true, .takes_upload = true},
    {"GET", "/api/analyses", wl_route_analyses, .needs_folder = true},
    {"POST", "/api/analyses", wl_route_save_analysis, .needs_folder = true},
    {"GET", "/api/processes", wl_route_processes, .needs_folder = true},
    {"POST", "/api/command-line", wl_route_command_line, .needs_folder = true},
    {"POST", "/api/record", wl_route_record, .needs_folder = true},
    {"GET", "/api/record", wl_route_status, .needs_folder = true},
    {"POST", "/api/stop", wl_route_stop, .needs_folder = true},
};

const wl_route *wl_find_route(const char *method, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        if (strcmp(routes[i].method, method) == 0 && strcmp(routes[i].path, path) == 0)
            return &routes[i];
    return NULL;
}

json_t *wl_answer_route(const wl_route *route, const wl_call *call, GError **error)
{
    if (route->handle)
        return route->handle(call, error);
    wl_answers *answers = wl_project_open(call->project, wl_param(call->params, "result"), error);
    return answers ? route->answer(answers, call->params, error) : NULL;
}
