/* folder.h: the result files in the working directory. */
#pragma once

#include "analysis/table.h"
#include "capture/writer.h"

/* "rNNN-ANALYSIS.wlp", numbered after those that are there. The caller frees it. */
char *wl_next_result_name(const char *analysis);

/* Creates a file of that name. */
wl_writer *wl_create_numbered_result(const char *analysis, GError **error);

/* The names of the .wlp files, newest first. */
GPtrArray *wl_list_results(void);

/* The path that the user gave, or if that is NULL the newest result. The caller frees it. */
char *wl_choose_result(const char *path, GError **error);

/* Fills an empty table with a row for each. */
void wl_describe_results(wl_table *table);
