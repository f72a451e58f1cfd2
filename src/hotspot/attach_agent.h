/* attach_agent.h: asks our own user's JVM to let this process read its memory, as Yama requires. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Has the JVM run agents/jvm/consent.c, and then opens its memory as wl_memory_open does. Blocks
 * until the deadline at most; any thread may call it. On failure, gives -1 and a clause about the
 * JVM, such as "it is stopped". */
int wl_attach_open_memory(uint32_t pid, uint64_t deadline_ns, GError **error);
