/* kallsyms.h: names addresses in the running kernel. One thread at a time. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct wl_kallsyms wl_kallsyms;

/* Reads a file in the form of /proc/kallsyms. Fails, with the remedy, if it cannot be read or
 * hides its addresses. */
wl_kallsyms *wl_kallsyms_read(const char *path, GError **error);
void wl_kallsyms_free(wl_kallsyms *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_kallsyms, wl_kallsyms_free)

/* The function that holds an address, or NULL. The name lives as long as `symbols`. */
const char *wl_kallsyms_find(const wl_kallsyms *symbols, uint64_t address);

/* The first start of a C function of that name after an address, or 0. It searches them all. */
uint64_t wl_kallsyms_next(const wl_kallsyms *symbols, const char *name, uint64_t after);
