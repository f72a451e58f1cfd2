/* suggest.h: helps a user who mistyped a name. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The candidate that `typed` most likely meant, or NULL if none is close. */
const char *wl_suggest(const char *typed, const GPtrArray *candidates);

/* Sets a usage error, "unknown WHAT 'TYPED'", that suggests the closest candidate or else lists
 * them all. Returns false. */
bool wl_fail_unknown(GError **error, const char *what, const char *typed,
                     const GPtrArray *candidates);

/* Finds a row by name in a table of structs whose first member is `const char *name`. An unknown
 * name gives NULL and the error of wl_fail_unknown. */
const void *wl_find_row(const void *rows, size_t count, size_t row_size, const char *what,
                        const char *name, GError **error);
#define WL_FIND_ROW(rows, count, what, name, error)                                                \
    wl_find_row(rows, count, sizeof *(rows), what, name, error)
