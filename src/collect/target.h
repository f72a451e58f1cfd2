/* target.h: what a recording is about: a command, a running process or the whole system. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/fd.h"

typedef enum {
    WL_TARGET_COMMAND,
    WL_TARGET_PROCESS,
    WL_TARGET_SYSTEM,
} wl_target_kind;

typedef struct {
    wl_target_kind kind;
    uint32_t pid; /* of the command or the process; a recording of the system may have a command */
    char *description;
    char *program;   /* the command's first word; NULL without a command */
    wl_fd exit_fd;   /* polls readable once the process has exited; -1 if that cannot be told */
    wl_fd go_fd;     /* the command waits for a byte on this */
    wl_fd report_fd; /* and answers with an errno if it cannot start */
    bool has_our_node_options;
    bool has_exited;
    int exit_status;           /* as a shell gives it; only for a command */
    uint64_t accounted_cpu_ns; /* of the command and the children that it waited for */
} wl_target;

/* Forks the command's process, which waits for wl_target_release. Call it before changing any
 * signal, limit or priority that the command should not inherit. Freeing a target that was never
 * released ends that process without running the command. `node_options`, unless it is NULL,
 * becomes the command's NODE_OPTIONS. */
wl_target *wl_target_for_command(char *const *argv, const char *node_options, bool is_system_wide,
                                 GError **error);
wl_target *wl_target_for_process(uint32_t pid, GError **error);
wl_target *wl_target_for_system(void);
void wl_target_free(wl_target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_target, wl_target_free)

/* Lets the command start, and fails if it cannot. Does nothing for other targets. */
bool wl_target_release(wl_target *target, GError **error);

static inline bool wl_target_is_running_command(const wl_target *target)
{
    return target->program && target->go_fd < 0 && !target->has_exited;
}

/* Whether the process has exited by now. Collects a command's status. */
bool wl_target_poll(wl_target *target);
