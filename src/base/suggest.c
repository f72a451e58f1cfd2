/* suggest.c: helps a user who mistyped a name. */
#include "base/suggest.h"

#include <string.h>

#include "base/error.h"

enum {
    MAX_COMPARED = 64
};

/* Edits between two names, ignoring case; a swap of neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, MAX_COMPARED);
    size_t b_length = strnlen(b, MAX_COMPARED);
    unsigned char edits[MAX_COMPARED + 1][MAX_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = (unsigned char)(i + j);
                continue;
            }
            int differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            int best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = MIN(best, edits[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a_length][b_length];
}

const char *wl_suggest(const char *typed, const GPtrArray *candidates)
{
    size_t too_far = strlen(typed) / 3 + 2;
    const char *best = NULL;
    size_t best_distance = too_far;
    for (guint i = 0; i < candidates->len; i++) {
        const char *candidate = candidates->pdata[i];
        size_t distance = edit_distance(typed, candidate);
        if (distance >= too_far && strlen(typed) >= 2 && strstr(candidate, typed))
            distance = too_far - 1;
        if (distance < best_distance && distance < strlen(candidate)) {
            best = candidate;
            best_distance = distance;
        }
    }
    return best;
}

bool wl_fail_unknown(GError **error, const char *what, const char *typed,
                     const GPtrArray *candidates)
{
    const char *closest = wl_suggest(typed, candidates);
    if (closest)
        return wl_fail(error, WL_ERROR_USAGE, "unknown %s '%s'; did you mean '%s'?", what, typed,
                       closest);
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = 0; i < candidates->len; i++)
        g_string_append_printf(choices, "%s%s", i ? ", " : "", (const char *)candidates->pdata[i]);
    return wl_fail(error, WL_ERROR_USAGE, "unknown %s '%s'; choose from: %s", what, typed,
                   choices->str);
}

const void *wl_find_row(const void *rows, size_t count, size_t row_size, const char *what,
                        const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        const void *row = (const char *)rows + i * row_size;
        const char *row_name = *(const char *const *)row;
        if (g_ascii_strcasecmp(row_name, name) == 0)
            return row;
        g_ptr_array_add(names, (void *)row_name);
    }
    wl_fail_unknown(error, what, name, names);
    return NULL;
}
