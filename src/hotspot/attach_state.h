/* attach_state.h: what /proc tells of a JVM whose memory is closed to us, and so whether it is safe
 * to ask for its attach socket. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WL_ATTACH_RUNNING,
    WL_ATTACH_STARTING,
    WL_ATTACH_STOPPED,
    WL_ATTACH_GONE,
} wl_attach_state;

wl_attach_state wl_attach_state_of(uint32_t pid);

/* Whether it has our effective user and group, which a JVM demands of its clients. */
bool wl_attach_is_ours(uint32_t pid);

bool wl_attach_shares_our_pids(uint32_t pid);

/* The two below need a JVM that is running. */

/* Whether HotSpot itself handles SIGQUIT. With -Xrs the signal would end the process. */
bool wl_attach_handles_quit(uint32_t pid);

typedef enum {
    WL_ATTACH_ENABLED,
    WL_ATTACH_DISABLED,
    WL_ATTACH_UNTOLD, /* it shares no counters, and took options from a file */
} wl_attach_switch;

/* Where attaching is disabled, SIGQUIT prints all threads into the program's output. */
wl_attach_switch wl_attach_switch_of(uint32_t pid);
