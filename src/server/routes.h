/* routes.h: the routes of the API; see docs/api.md. */
#pragma once

#include "server/project.h"
#include "server/upload.h"

typedef struct {
    wl_project *project;
    wl_params params;
    json_t *body;      /* an object */
    wl_upload *upload; /* only for a route that takes one */
} wl_call;

typedef json_t *(*wl_route_handler)(const wl_call *call, GError **error);

/* A route has a handler, or else an answerer for the result that the call names. */
typedef struct {
    const char *method, *path;
    wl_route_handler handle;
    wl_answerer answer;
    bool needs_folder, takes_upload;
} wl_route;

const wl_route *wl_find_route(const char *method, const char *path);
json_t *wl_answer_route(const wl_route *route, const wl_call *call, GError **error);

/* A member of the body that must be text. */
const char *wl_call_text(const wl_call *call, const char *name, GError **error);

/* recording_routes.c */
json_t *wl_route_analyses(const wl_call *call, GError **error);
json_t *wl_route_save_analysis(const wl_call *call, GError **error);
json_t *wl_route_processes(const wl_call *call, GError **error);
json_t *wl_route_command_line(const wl_call *call, GError **error);
json_t *wl_route_record(const wl_call *call, GError **error);
json_t *wl_route_status(const wl_call *call, GError **error);
json_t *wl_route_stop(const wl_call *call, GError **error);
