/* result.h: an open result: its profile, and what this machine's files can add to it. */
#pragma once

#include "analysis/views.h"
#include "resolve/resolver.h"

/* Just what the file holds. */
wl_profile *wl_read_profile(const char *path, wl_profile_detail detail, GError **error);

typedef struct wl_result wl_result;

/* Also names the frames that lack names. What `options` points to must outlive the result. */
wl_result *wl_result_open(const char *path, const wl_resolve_options *options, GError **error);
void wl_result_free(wl_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_result, wl_result_free)

const wl_profile *wl_result_profile(const wl_result *result);

/* Adds the source or the code that a view needs, where the result lacks it. */
void wl_result_prepare(wl_result *result, const wl_view *view, const wl_query *query);
