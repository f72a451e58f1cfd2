/* server.c: lets in only the page that we served, and takes each request to its route. */
#include "server/server.h"

#include <sys/random.h>

#include "base/error.h"
#include "export/page.h"
#include "platform/elf_file.h"
#include "render/json.h"
#include "server/http.h"
#include "server/routes.h"

#define MOST_UPLOAD_BYTES (UINT64_C(4) << 30)
#define MOST_JSON_BYTES (UINT64_C(1) << 20)

enum {
    TOKEN_BYTES = 16
};

static const char *const headers[] = {
    "Content-Security-Policy",
    ("default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
     "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    "X-Content-Type-Options",
    "nosniff",
    "Referrer-Policy",
    "same-origin",
    "Cross-Origin-Resource-Policy",
    "same-origin",
    "Cache-Control",
    "no-store",
    NULL,
};

static const struct {
    const char *path, *file, *content_type, *text;
} page_files[] = {
    {"/", "index.html", "text/html; charset=utf-8", wl_page_html},
    {"/app.js", "app.js", "text/javascript; charset=utf-8", wl_page_script},
    {"/app.css", "app.css", "text/css; charset=utf-8", wl_page_style},
};

struct wl_server {
    wl_project project;
    wl_http_server *http;
    char *token;
};

/* A request that was let in. */
typedef struct {
    const wl_route *route;
    GString *body;
    wl_upload *upload;
    uint64_t bytes_left;
} admitted;

/* Takes the value. */
static wl_http_response respond(unsigned status, json_t *value)
{
    wl_http_response response = {status, "application/json", wl_json_dump(value)};
    json_decref(value);
    return response;
}

static wl_http_response refuse(unsigned status, const char *why)
{
    return respond(status, json_pack("{s:o}", "error", wl_json_text(why)));
}

static wl_http_response respond_to_error(const GError *error)
{
    static const unsigned statuses[] = {[WL_ERROR_USAGE] = 400,
                                        [WL_ERROR_FORMAT] = 422,
                                        [WL_ERROR_PERMISSION] = 403,
                                        [WL_ERROR_NO_DATA] = 404};
    bool is_listed = error->domain == WL_ERROR && (size_t)error->code < G_N_ELEMENTS(statuses) &&
                     statuses[error->code];
    return refuse(is_listed ? statuses[error->code] : 500, error->message);
}

/* Another name means that some site has pointed its own at this address. The port may be any, since
 * a tunnel changes it. */
static bool is_own_host(const char *host)
{
    return host && g_regex_match_simple("^(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]+)?$", host,
                                        G_REGEX_CASELESS, 0);
}

static bool is_own_origin(const wl_http_request *request)
{
    g_autofree char *own = g_strconcat("http://", request->host, NULL);
    return !request->origin || g_ascii_strcasecmp(request->origin, own) == 0;
}

/* Hashed first, so that the time of the comparison tells nothing of the token. */
static bool has_token(const wl_server *server, const wl_http_request *request)
{
    g_autofree char *expected = g_strconcat("Bearer ", server->token, NULL);
    g_autofree char *ours = g_compute_checksum_for_string(G_CHECKSUM_SHA256, expected, -1);
    g_autofree char *theirs = g_compute_checksum_for_string(
        G_CHECKSUM_SHA256, request->authorization ? request->authorization : "", -1);
    return strcmp(ours, theirs) == 0;
}

static wl_http_response serve_page(const wl_server *server, const wl_http_request *request)
{
    const char *folder = server->project.options->page_folder;
    for (size_t i = 0; i < G_N_ELEMENTS(page_files); i++) {
        if (strcmp(request->path, page_files[i].path) != 0 || strcmp(request->method, "GET") != 0)
            continue;
        wl_http_response response = {200, page_files[i].content_type, NULL};
        g_autofree char *path = folder ? g_build_filename(folder, page_files[i].file, NULL) : NULL;
        if (!path || !g_file_get_contents(path, &response.body, NULL, NULL))
            response.body = g_strdup(page_files[i].text);
        return response;
    }
    return refuse(404, "there is no such page; open the address that 'wattline view' printed");
}

static wl_http_response admit(wl_server *server, wl_http_request *request)
{
    const wl_route *route = wl_find_route(request->method, request->path);
    if (!route)
        return refuse(404, "there is no such route for this method; see docs/api.md");
    if (route->needs_folder && server->project.options->result)
        return refuse(
            403,
            "only one result is open; run 'wattline view FOLDER' to record and manage results");
    uint64_t most_bytes = route->takes_upload ? MOST_UPLOAD_BYTES : MOST_JSON_BYTES;
    if (request->content_length && g_ascii_strtoull(request->content_length, NULL, 10) > most_bytes)
        return refuse(413, route->takes_upload
                               ? "the file is over the limit of 4 GB; use 'wattline import'"
                               : "the request is over the limit of 1 MB");
    g_autoptr(GError) error = NULL;
    admitted state = {route, NULL,
                      route->takes_upload ? wl_upload_new(wl_param(request->params, "name"), &error)
                                          : NULL,
                      most_bytes};
    if (error)
        return respond_to_error(error);
    state.body = g_string_new(NULL);
    request->state = g_memdup2(&state, sizeof state);
    return (wl_http_response){0};
}

static wl_http_response begin(void *context, wl_http_request *request)
{
    wl_server *server = context;
    if (!is_own_host(request->host) || !is_own_origin(request))
        return refuse(
            403,
            "the request comes from another site; open the address that 'wattline view' printed");
    if (!g_str_has_prefix(request->path, "/api/"))
        return serve_page(server, request);
    if (!has_token(server, request))
        return refuse(401, "the token is missing or from an earlier run; open the address that "
                           "'wattline view' printed");
    return admit(server, request);
}

static bool take(G_GNUC_UNUSED void *context, wl_http_request *request, const char *bytes,
                 size_t size)
{
    admitted *state = request->state;
    if (!state || size > state->bytes_left)
        return false;
    state->bytes_left -= size;
    if (state->upload)
        wl_upload_add(state->upload, bytes, size);
    else
        g_string_append_len(state->body, bytes, (gssize)size);
    return true;
}

static wl_http_response finish(void *context, wl_http_request *request)
{
    wl_server *server = context;
    const admitted *state = request->state;
    g_autoptr(json_t) body =
        state->body->len ? json_loadb(state->body->str, state->body->len, 0, NULL) : json_object();
    if (!json_is_object(body))
        return refuse(400, "the body is not a JSON object; see docs/api.md");
    g_autoptr(GError) error = NULL;
    json_t *answer = wl_answer_route(
        state->route, &(wl_call){&server->project, request->params, body, state->upload}, &error);
    return answer ? respond(200, answer) : respond_to_error(error);
}

static void forget(G_GNUC_UNUSED void *context, wl_http_request *request)
{
    g_autofree admitted *state = request->state;
    if (!state)
        return;
    g_clear_pointer(&state->upload, wl_upload_free);
    g_string_free(state->body, TRUE);
}

wl_server *wl_server_start(const wl_server_options *options, GError **error)
{
    g_autoptr(wl_server) server = g_new0(wl_server, 1);
    server->project = (wl_project){.options = options, .job = wl_job_new()};
    uint8_t secret[TOKEN_BYTES];
    if (getentropy(secret, sizeof secret) != 0) {
        wl_fail(error, WL_ERROR_UNSUPPORTED,
                "cannot get random bytes for the token; use Linux 3.17 or later");
        return NULL;
    }
    server->token = wl_build_id_to_text(secret, sizeof secret);
    if (options->result && !wl_project_open(&server->project, options->result, error))
        return NULL;
    server->http = wl_http_serve(
        options->port, &(wl_http_listener){begin, take, finish, forget, server, headers}, error);
    return server->http ? g_steal_pointer(&server) : NULL;
}

void wl_server_free(wl_server *server)
{
    g_clear_pointer(&server->http, wl_http_stop);
    wl_project_close(&server->project);
    wl_job_free(server->project.job);
    g_free(server->token);
    g_free(server);
}

char *wl_server_url(const wl_server *server)
{
    return g_strdup_printf("http://127.0.0.1:%u/#token=%s", wl_http_port(server->http),
                           server->token);
}
