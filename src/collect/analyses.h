/* analyses.h: analysis types, which are named sets of knobs: ours, and the user's key files. */
#pragma once

#include "collect/settings.h"

typedef struct {
    wl_settings settings;
    char *description;
} wl_analysis;

void wl_analysis_clear(wl_analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_analysis, wl_analysis_clear)

/* The built-in analyses, then the user's. */
GPtrArray *wl_analysis_names(void);

/* Fills a zeroed analysis. `name` may also be the path of a key file. */
bool wl_analysis_load(wl_analysis *analysis, const char *name, GError **error);

/* The analysis as a key file to copy and edit. The caller frees it. */
char *wl_analysis_to_text(const wl_analysis *analysis);

bool wl_analysis_is_built_in(const char *name);

/* Writes NAME.ini in the working folder, unless that is another analysis's name or another file's.
 */
bool wl_analysis_save_here(const wl_analysis *analysis, const char *name, GError **error);

/* The settings that serve all the analyses of a list such as "hotspots,energy". */
bool wl_settings_for(wl_settings *settings, const char *names, GError **error);
