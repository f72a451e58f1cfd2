/* node_flags.h: has a launched command's Node list its code, and clears up after it. */
#pragma once

#include "collect/jit/process_files.h"
#include "collect/settings.h"

/* What to tell a user to start Node with. */
#define WL_NODE_FLAGS "--perf-basic-prof-only-functions --interpreted-frames-native-stack"

/* The user's NODE_OPTIONS with ours added, or NULL if it is to be left alone, as it is wherever
 * ours could harm. The caller frees it. */
char *wl_node_options_for(char *const *command, const wl_settings *settings);

/* The files that one process writes only because of those options. */
typedef struct wl_node_litter wl_node_litter;

/* NULL if the process may have asked for such files itself. `command_line` stands in for that of
 * a process that is gone, and may be NULL. */
wl_node_litter *wl_node_litter_new(const wl_process_files *files, const char *command_line);
void wl_node_litter_free(wl_node_litter *litter);

/* Node 24 starts a log in the working directory for each of its threads. */
void wl_node_litter_remove_logs(const wl_node_litter *litter, const wl_process_files *files);
void wl_node_litter_remove_map(const wl_process_files *files);
