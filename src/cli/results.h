/* results.h: result files in the working directory: their names, and opening one. */
#pragma once

#include "analysis/views.h"
#include "capture/writer.h"
#include "resolve/resolver.h"

/* Creates "rNNN-ANALYSIS.wlp", numbered after those that are there. */
wl_writer *wl_create_numbered_result(const char *analysis, GError **error);

/* The names of the .wlp files, newest first. */
GPtrArray *wl_list_results(void);

/* Just what the file holds. */
wl_profile *wl_read_result(const char *path, wl_profile_detail detail, GError **error);

/* Also adds, from this machine's files, what the view needs and the result lacks. */
wl_profile *wl_open_result(const char *path, const wl_view *view, const wl_query *query,
                           const wl_resolve_options *options, GError **error);
