/* server.h: serves the page and its API for the results in the working directory. */
#pragma once

#include "analysis/energy/model.h"
#include "resolve/resolver.h"

typedef struct {
    const char
        *result;   /* the one file to serve; NULL serves the folder, and allows changes to it */
    uint16_t port; /* 0 takes a free one */
    wl_resolve_options resolve;
    const wl_power_model *power_model; /* may be NULL */
    const char *page_folder;           /* serves the page from here, for work on it; may be NULL */
} wl_server_options;

typedef struct wl_server wl_server;

/* Borrows `options`. It serves on a thread of its own until it is freed, which also ends a
 * recording that it started. */
wl_server *wl_server_start(const wl_server_options *options, GError **error);
void wl_server_free(wl_server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_server, wl_server_free)

/* With the token. The caller frees it. */
char *wl_server_url(const wl_server *server);
