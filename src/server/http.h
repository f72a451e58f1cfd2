/* http.h: an HTTP server on the loopback address, over libmicrohttpd, which it loads on first use.
 */
#pragma once

#include "export/answers.h"

typedef struct {
    const char *method, *path;
    const char *host, *origin, *authorization, *content_length; /* headers; each may be NULL */
    wl_params params;
    /* The listener's own. */
    void *state;
} wl_http_request;

typedef struct {
    unsigned status; /* 0 for no answer yet */
    const char *content_type;
    char *body; /* the server frees it */
} wl_http_response;

/* The server calls these on one thread of its own. */
typedef struct {
    /* On the headers. An answer now ends the request without its body. */
    wl_http_response (*begin)(void *context, wl_http_request *request);
    /* On each piece of the body. Returning false drops the connection. */
    bool (*take)(void *context, wl_http_request *request, const char *bytes, size_t size);
    wl_http_response (*finish)(void *context, wl_http_request *request);
    /* At the end of each request that was begun, however it went. */
    void (*forget)(void *context, wl_http_request *request);
    void *context;
    const char *const *headers; /* names and values in turn, then NULL, for every response */
} wl_http_listener;

typedef struct wl_http_server wl_http_server;

/* Port 0 takes a free one. */
wl_http_server *wl_http_serve(uint16_t port, const wl_http_listener *listener, GError **error);
uint16_t wl_http_port(const wl_http_server *server);
void wl_http_stop(wl_http_server *server);
