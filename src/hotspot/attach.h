/* attach.h: a client of HotSpot's attach socket, for a JVM of our own user and pid namespace.
 *
 * All of these block until a deadline at most, and any thread may call them. An error's message is
 * a clause about the JVM, such as "it is stopped". */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Waits until no other wattline is dealing with this JVM. The turn lasts until the descriptor is
 * closed. -1 on failure. */
int wl_attach_take_turn(uint32_t pid, uint64_t deadline_ns, GError **error);

/* A connection for one request, or -1. Has the JVM open its socket if that is safe. */
int wl_attach_connect(uint32_t pid, uint64_t deadline_ns, GError **error);

enum {
    WL_ATTACH_WORDS = 4 /* a command and three arguments, which may be empty */
};

/* The answer, which the caller frees: a line with a status and then text, or nothing if the JVM
 * hung up. NULL at the deadline; the JVM may then still carry the request out, at any time. */
char *wl_attach_request(int connection, const char *const words[WL_ATTACH_WORDS],
                        uint64_t deadline_ns, GError **error);
